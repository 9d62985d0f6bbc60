"""Each package has one job, and imports point one way."""

import ast
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "fontclipstyler_core"
MODULES = sorted(set(PACKAGE.rglob("*.py")) - set(PACKAGE.glob("__*__.py")))
TOP_DOWN = ["cli", "web", "document", "styling", "editing", "fonts", "lettering", "models", "imaging"]
TOP_DOWN += ["settings", "threads", "files", "errors"]


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)


def layer_of(path):
    return path.relative_to(PACKAGE).with_suffix("").parts[0]


@pytest.mark.parametrize("layer", TOP_DOWN)
def test_imports_point_down_the_list_of_packages(layer):
    below = TOP_DOWN[TOP_DOWN.index(layer) :]
    allowed = {*below, "public names"} if layer in ("cli", "web") else set(below)
    names = [name for path in MODULES if layer_of(path) == layer for name in imported_by(path)]
    assert {name[1] if len(name) > 1 else "public names" for name in names if name[0] == PACKAGE.name} <= allowed


def test_every_module_is_in_the_list():
    assert set(map(layer_of, MODULES)) == set(TOP_DOWN)


@pytest.mark.parametrize(
    ("libraries", "layers"),
    [
        ({"gradio", "spaces", "starlette"}, {"web"}),
        ({"onnxruntime", "huggingface_hub"}, {"models"}),
        ({"cv2", "PIL"}, set(TOP_DOWN) - {"cli", "web"}),
    ],
)
def test_a_library_is_used_only_where_it_belongs(libraries, layers):
    assert {layer_of(path) for path in MODULES for name in imported_by(path) if name[0] in libraries} <= layers


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    assert {".".join(path.parent.relative_to(ROOT).parts) for path in MODULES} <= set(listed)
