import pytest
from hypothesis import settings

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
