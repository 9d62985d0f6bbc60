import pytest
from hypothesis import settings

from benchmarks.browser import Visitor, chromium, running_app
from fontclipstyler_core import Lettering, open_style, stylize
from tests.signs import make_sign

settings.register_profile("quick", derandomize=True, max_examples=25, deadline=None, database=None)
settings.load_profile("quick")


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
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def visitor(browser, address, sign_file):
    page = browser.new_page(viewport={"width": 1400, "height": 1100})
    visitor = Visitor(page, address)
    visitor.upload(sign_file)
    yield visitor
    page.close()
