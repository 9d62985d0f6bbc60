"""Set up the project, then run a script or a command in it: `python3 run.py app.py`, or `python3 run.py pytest`.

Any recent Python can start this. It hands over to uv, which finds or fetches the Python in `.python-version` and
installs the libraries into `.venv`.
"""

import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

PROJECT = Path(__file__).resolve().parent
UV_HOME = PROJECT / ".uv"


def find_uv() -> str:
    """The user's own uv, or else a copy that is installed beside the project."""
    scripts = UV_HOME / ("Scripts" if os.name == "nt" else "bin")
    if found := shutil.which("uv") or shutil.which("uv", path=scripts):
        return found
    venv.create(UV_HOME, with_pip=True)
    subprocess.run([scripts / "python", "-m", "pip", "install", "--quiet", "uv"], check=True)
    return str(scripts / "uv")


def main() -> int:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    command = [find_uv(), "run", "--project", str(PROJECT), *sys.argv[1:]]
    if os.name == "nt":  # Windows cannot replace a process, so there this one waits
        return subprocess.call(command)
    os.execv(command[0], command)


if __name__ == "__main__":
    raise SystemExit(main())
