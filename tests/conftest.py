import os

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from benchmarks.browser import Visitor, chromium, running_app
from fontclipstyler_core import Lettering, open_style, stylize
from tests.signs import make_sign

settings.register_profile("quick", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("quick")


def pytest_xdist_setupnodes(specs):
    """The workers, and the servers that they start, share the cores. Threads that fight for one are far slower."""
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, os.cpu_count() // len(specs))))


@pytest.fixture(scope="session")
def sign():
    return make_sign()


@pytest.fixture(scope="session")
def lettering(sign):
    return Lettering.from_mask(sign.mask)


@pytest.fixture
def sign_file(sign, tmp_path):
    sign.photo.save(tmp_path / "sign.png")
    return tmp_path / "sign.png"


@pytest.fixture(scope="session")
def gold():
    return open_style("gold")


@pytest.fixture(scope="session")
def moss_run(sign, lettering):
    return list(stylize(sign.photo, lettering, "green moss", quality="draft"))


@pytest.fixture(scope="session")
def address():
    with running_app() as (address, _):
        yield address


@pytest.fixture(scope="session")
def playwright():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="session")
def browser(playwright):
    with chromium(playwright) as browser:
        yield browser


@pytest.fixture
def visit(browser, address):
    """Opens the page as a new visitor. The test fails if a script on it does."""
    contexts, errors = [], []

    def visit(address=address, **options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1280, "height": 800}} | options))
        contexts[-1].on("weberror", lambda failure: errors.append(failure.error))
        return Visitor(contexts[-1].new_page(), address)

    yield visit
    for context in contexts:
        context.close()
    assert not errors


@pytest.fixture
def visitor(visit, sign_file):
    visitor = visit()
    visitor.upload(sign_file)
    return visitor
