"""Looks, runs, downloads and the mask on the page, which `python app.py` serves to a real Chromium."""

import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from psd_tools import PSDImage

from fontclipstyler_core import Photo, open_mask, open_style, save_mask
from tests.screen import CAPTURE, download_of_the_screen, gap, saved, start_long_run, stop_run
from tests.signs import ON_OPEN, ON_SALE, changed, mean_colour, overlap

RED, GREEN = 0, 1
WATCH_STATUS = """status => {
    window.seen = [];
    const note = () => seen.push([status.innerText.trim(), status.querySelector("progress")?.value]);
    new MutationObserver(note).observe(status, { childList: true });
}"""
COUNT_DRAWING = """() => {
    window.drawn = [];
    const note = () => drawn.push(new Error().stack);
    const { drawImage } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.drawImage = function (...values) { note(); drawImage.apply(this, values); };
    const { requestAnimationFrame } = window;
    window.requestAnimationFrame = (callback) => (note(), requestAnimationFrame(callback));
}"""


def saved_mask(visitor):
    return open_mask(visitor.download("mask"))


def test_variants_stream_into_the_picture_with_one_progress_over_all_of_them(visitor, sign):
    visitor.unfold("More settings")
    visitor.choose(quality="draft", variants="2")
    expect(visitor.page.get_by_text("This will take about")).to_be_visible()
    visitor.status.evaluate(WATCH_STATUS)
    frames = set()
    visitor.page.on("request", lambda request: "/image/frame/" in request.url and frames.add(request.url))
    visitor.field("Prompt").fill("green moss")
    visitor.button("Start").dblclick()
    expect(visitor.status).to_contain_text("Done")
    steps = [(words, done) for words, done in visitor.page.evaluate("seen") if words.startswith("Step")]
    progress = [done for _, done in steps]
    assert progress == sorted(progress) and progress[0] < 0.5 < progress[-1] and len(frames) >= 2
    assert len({re.match(r"Step \d+ of (\d+)", words)[1] for words, _ in steps}) == 1

    takes = visitor.field("Your results").get_by_role("button")
    expect(takes).to_have_text(["green moss (1)", "green moss (0)"])
    second = download_of_the_screen(visitor, sign.mask)
    assert second.size == sign.photo.size and mean_colour(second, sign.mask).argmax() == GREEN
    assert Image.open(visitor.download("animation")).n_frames >= 2
    takes.last.click()
    assert changed(second, download_of_the_screen(visitor, sign.mask)).any()


def test_during_a_run_the_download_is_the_frame_on_the_screen_and_a_dial_holds(visitor, sign):
    start_long_run(visitor)
    expect(visitor.page.get_by_role("img", name="Loss curve")).to_be_visible()
    visitor.field("Spread").fill("0.2")
    visitor.settle()
    with visitor.page.expect_download() as download, visitor.page.expect_request("**/download/**") as request:
        capture = visitor.canvas.evaluate(
            f"canvas => (document.querySelector('[data-save=picture]').click(), ({CAPTURE})(canvas))"
        )
    assert capture["shown"] in request.value.url
    frame = Photo(np.asarray(Image.open(download.value.path())))
    assert gap(capture, frame, sign.mask) < 3 < gap(capture, sign.photo, sign.mask)

    stop_run(visitor)
    expect(visitor.status).to_contain_text("Stopped at step")
    expect(visitor.field("Spread")).to_have_value("0.2")
    assert open_style(visitor.download("style")).dials.spread == 0.2
    assert changed(sign.photo, download_of_the_screen(visitor, sign.mask))[sign.mask > 200].mean() > 0.99


def test_the_picture_the_dials_and_the_download_agree_after_a_reset_an_undo_and_a_redo(visitor, sign):
    visitor.press("moss")
    moss = download_of_the_screen(visitor, sign.mask)
    visitor.field("Strength").fill("0.3")
    faint = download_of_the_screen(visitor, sign.mask)
    assert changed(moss, faint).any()
    for button, strength, picture in (("Reset Strength", "1", moss), ("Undo", "0.3", faint), ("Redo", "1", moss)):
        visitor.press(button)
        expect(visitor.field("Strength")).to_have_value(strength)
        assert not changed(picture, download_of_the_screen(visitor, sign.mask)).any()
    visitor.press("Remove the look")
    assert not changed(sign.photo, download_of_the_screen(visitor, sign.mask)).any()


def test_each_block_takes_its_own_look_and_a_saved_project_opens_as_it_was(visitor, visit, sign):
    for point, look in ((ON_OPEN, "moss"), (ON_SALE, "roses")):
        visitor.click(point)
        visitor.press(look)
    result = saved(visitor)
    for picture in (result, saved(visitor, "letters")):
        assert [mean_colour(picture, mask).argmax() for mask in sign.masks] == [GREEN, RED]
    assert len(PSDImage.open(visitor.download("psd"))) == 4
    assert saved(visitor, "jpg").size == sign.photo.size
    another = visit()
    another.upload(visitor.download("project"))
    assert not changed(result, saved(another)).any()


def test_the_mask_is_corrected_with_the_eraser_the_finder_and_the_brush(visitor, sign):
    visitor.button("Eraser").click()
    visitor.field("Brush size").fill("80")
    visitor.drag([(200, 275), (440, 275), (440, 305), (200, 305)])
    assert overlap(saved_mask(visitor), sign.masks[0]) > 0.85
    visitor.field("Brush size").fill("14")
    visitor.drag([(230, 290), (410, 290)], "Find text here")
    assert overlap(saved_mask(visitor), sign.mask) > 0.85
    visitor.drag([(40, 370), (160, 370)], "Brush")
    visitor.button("Pick").click()
    visitor.click(ON_OPEN)
    assert saved_mask(visitor)[370, 50:150].min() > 200
    visitor.unfold("Correct what was found")
    visitor.field("Thickness").fill("0.6")
    assert saved_mask(visitor)[:220].sum() > 1.4 * sign.masks[0].sum()
    visitor.press("Reset the mask")
    assert overlap(saved_mask(visitor), sign.mask) > 0.85


def test_the_mask_gives_way_to_a_look_which_stays_in_sight_in_the_list(visitor, sign):
    visitor.unfold("Correct what was found")
    visitor.press("Brush")
    visitor.press("roses")
    expect(visitor.button("Pick")).to_have_attribute("aria-pressed", "true")
    expect(visitor.button("roses")).to_be_in_viewport(ratio=0.9)
    assert mean_colour(download_of_the_screen(visitor, sign.mask), sign.mask).argmax() == RED


def test_bad_input_gets_one_line_and_loses_no_work(visitor, sign, tmp_path):
    visitor.press("gold")
    before = saved(visitor)
    save_mask(sign.mask[:9], tmp_path / "small.png")
    for name in ("<b>notes.png", "cut.lettering", "odd.style", "odd.ttf"):
        (tmp_path / name).write_text("no")
    (tmp_path / "empty.jpg").touch()
    for name, kind, cause in (
        ("<b>notes.png", "photo", "<b>notes.png is not an image"),
        ("empty.jpg", "photo", "empty.jpg is not an image"),
        ("cut.lettering", "photo", "cut.lettering is not a project file"),
        ("small.png", "mask", "The mask is 640×9"),
        ("odd.style", "style", "odd.style is not a style file"),
        ("odd.ttf", "font", "odd.ttf is not a font"),
        ("odd.style", "reference", "odd.style is not an image"),
        ("odd.ttf", "design", "odd.ttf is not a font"),
    ):
        visitor.upload(tmp_path / name, kind)
        expect(visitor.notice).to_have_text(re.compile(f"^{cause}[^\n]*$"))
    for prompt, cause in (("", "The prompt is empty"), ("gold " * 90, "The prompt is too long")):
        visitor.start(prompt)
        expect(visitor.page.get_by_role("alert").filter(has_text=cause)).to_be_visible()
    assert not changed(before, saved(visitor)).any()


def test_a_photo_without_text_invites_the_brush(visit, tmp_path):
    visitor, wall = visit(), Photo(np.full((300, 200, 3), 120, np.uint8))
    wall.save(tmp_path / "wall.png")
    visitor.upload(tmp_path / "wall.png")
    expect(visitor.notice).to_contain_text("No text was found")
    visitor.drag([(50, 150), (150, 150)], "Brush")
    visitor.press("gold")
    assert changed(wall, saved(visitor))[150, 60:140].all()


def test_an_idle_page_draws_nothing_and_asks_for_nothing(visitor):
    visitor.press("gold")
    visitor.page.evaluate(COUNT_DRAWING)
    requests = []
    visitor.page.on("request", lambda request: requests.append(request.url))
    for _ in range(10):  # Gradio's own loading animation runs on, unseen, for the first few seconds
        visitor.page.wait_for_timeout(1500)
        drawn = visitor.page.evaluate("drawn.splice(0)")
        if not drawn:
            break
        requests.clear()
    assert not drawn and not requests and not visitor.page.evaluate("document.getAnimations().length")
    visitor.press("Zoom in")
    assert visitor.page.evaluate("drawn")


@pytest.mark.parametrize(("width", "height", "locale"), [(1280, 800, "en-GB"), (390, 720, "ja-JP")])
def test_the_picture_stays_in_sight_and_the_page_follows_the_browsers_language(visit, width, height, locale):
    visitor = visit(viewport={"width": width, "height": height}, locale=locale)
    expect(visitor.button("Start" if locale == "en-GB" else "開始")).to_be_in_viewport(ratio=1)
    for summary in visitor.page.locator("#studio summary").all():
        summary.click()
    visitor.page.locator("#studio a").scroll_into_view_if_needed()
    for part in (visitor.canvas, *visitor.page.locator("#studio header button:visible, .tools button").all()):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert visitor.canvas.bounding_box()["height"] > 0.4 * height
