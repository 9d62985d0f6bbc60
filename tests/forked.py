"""Serve the page through the real `spaces` package, with stand-ins for its scheduler and its GPU.

What the scheduler is asked for, and each process that takes the GPU, is noted in the file that NOTES names.
"""

import json
import os
import sys
from pathlib import Path
from types import SimpleNamespace

from spaces.zero import client, context, torch

import fontclipstyler_core
from fontclipstyler_core.cli import main


def note(**facts):
    with Path(os.environ["NOTES"]).open("a") as notes:
        print(json.dumps(facts), file=notes)


def schedule(duration, **_):
    note(seconds=duration.seconds, ticket=context.get().headers.get("x-ip-token"))
    return SimpleNamespace(allowToken="", nvidiaIndex=0, nvidiaUUID="", idle=False)


client.schedule = schedule
client.release = client.allow = client.duration_warning = client.startup_report = lambda *_, **__: None
torch.init = lambda *_, **__: note(process=os.getpid(), code=fontclipstyler_core.__file__)
torch.move = lambda callback: None

raise SystemExit(main(["app", *sys.argv[1:]]))
