"""The page in Firefox. Playwright drives only its own build of that, so this uses Mozilla's Marionette."""

import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from benchmarks.browser import PATIENCE, SETTLED, free_port
from fontclipstyler_core import open_photo
from tests.screen import CAPTURE, gap
from tests.signs import ON_OPEN, changed, mean_colour

FIREFOX = shutil.which("firefox") or shutil.which("firefox-esr")


@pytest.fixture
def firefox(tmp_path):
    if not FIREFOX:
        pytest.skip("needs Firefox on the PATH")
    preferences = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path / "downloads")}
    (tmp_path / "downloads").mkdir()
    log = str(tmp_path / "firefox.log")
    firefox = Marionette(
        app="fxdesktop", bin=FIREFOX, port=free_port(), headless=True, prefs=preferences, gecko_log=log
    )
    try:
        firefox.start_session({"strictFileInteractability": False})
        firefox.set_window_rect(width=1280, height=800)
        yield firefox
    finally:
        firefox.cleanup()


def test_in_firefox_text_is_retyped_and_styled_and_after_a_reload_the_download_is_the_screen(
    firefox, address, sign, sign_file, tmp_path
):
    wait = Wait(firefox, timeout=PATIENCE / 1000)

    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def call(function, *arguments):
        script = f"const all = [...arguments], done = all.pop(); Promise.resolve(({function})(...all)).then(done);"
        return firefox.execute_async_script(script, arguments, sandbox=None)

    def settle():
        wait.until(lambda _: call(SETTLED))

    firefox.navigate(address)
    settle()
    find("[data-upload=photo]").send_keys(str(sign_file))
    wait.until(lambda _: "OPEN" in find("[data-name=blocks]").text)
    settle()
    canvas = find("#studio canvas")
    zoom, origin = float(canvas.get_attribute("data-zoom")), map(float, canvas.get_attribute("data-origin").split(","))
    x, y = (round(canvas.rect[k] + start + zoom * side) for k, start, side in zip("xy", origin, ON_OPEN, strict=True))
    firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"}).pointer_move(x, y).click().perform()
    settle()
    firefox.actions.sequence("key", "keyboard").send_keys("SHUT" + Keys.ENTER).perform()
    find("[data-name=preset-moss]").click()
    settle()

    firefox.refresh()
    settle()
    assert find("[data-name=words]").get_property("value") == "SHUT"
    find("[data-save=picture]").click()
    download = tmp_path / "downloads/sign-edited.png"
    wait.until(lambda _: list(download.parent.iterdir()) == [download] and download.stat().st_size)
    picture, capture = open_photo(download), call(CAPTURE, find("#studio canvas"))
    assert gap(capture, picture, sign.masks[1]) < 3
    assert gap(capture, picture, sign.masks[0]) < gap(capture, sign.photo, sign.masks[0]) / 5
    new_letters = 255 * (changed(sign.photo, picture) & (picture.pixels[..., 1] > 100))
    assert mean_colour(picture, new_letters).argmax() == 1
