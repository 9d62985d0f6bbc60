"""The page, served by `python app.py`, in a real Chromium."""

import numpy as np
from PIL import Image
from playwright.sync_api import expect

from fontclipstyler_core import Photo, open_mask, open_photo, open_style, save_mask
from tests.signs import changed, make_sign, mean_colour, overlap

RECORD_FRAMES = """() => {
    window.frames_seen = new Set();
    setInterval(() => window.frames_seen.add(document.querySelector('#live img')?.src), 30);
}"""


def saved_mask(visitor):
    if not visitor.button("Save the mask").is_visible():
        visitor.page.get_by_text("More mask tools").click()
    return open_mask(visitor.download("Save the mask"))


def apply_preset(visitor, name):
    visitor.page.locator("#presets").get_by_text(name, exact=True).click()
    expect(visitor.status).to_have_text(name.capitalize())


def test_brushing_erasing_watching_and_downloading(visitor, tmp_path):
    sign = make_sign((("OPEN", 960, 390, 390), ("SALE", 960, 870, 210)), (1920, 1200))
    sign.photo.save(tmp_path / "large.png")
    visitor.upload(tmp_path / "large.png")
    visitor.drag("Brush", [(200, 1080), (500, 1080)], sign.photo.size)
    rows = [[(640, y), (1280, y)][:: (-1) ** k] for k, y in enumerate(range(770, 1000, 55))]
    visitor.drag("Erase", [point for row in rows for point in row], sign.photo.size)
    visitor.page.evaluate(RECORD_FRAMES)
    requests = []
    visitor.page.on("request", lambda request: requests.append(request.url))
    visitor.start("green moss")
    expect(visitor.page.get_by_role("img", name="Loss curve")).to_be_visible()
    expect(visitor.status).to_contain_text("Done")
    assert sum("/upload" in address for address in requests) <= 3  # the editor's three pictures, once
    addresses = visitor.page.evaluate("[...window.frames_seen].filter(Boolean).slice(1)")
    assert len({visitor.page.request.get(address).body() for address in addresses}) >= 3

    result = open_photo(visitor.download())
    assert result.size == sign.photo.size
    difference = changed(sign.photo, result)
    assert difference[1075:1085, 230:470].mean() > 0.99
    assert not difference[760:990, 640:1280].any()
    assert mean_colour(result, sign.masks[0]).argmax() == 1


def test_stopping_early_keeps_the_last_frame(visitor, sign):
    visitor.page.get_by_text("More settings").click()
    visitor.page.get_by_label("Best").check()
    expect(visitor.page.get_by_text("This will take about")).to_be_visible()
    visitor.page.get_by_label("Prompt", exact=True).fill("fire")
    visitor.button("Start").dblclick()
    expect(visitor.status).to_contain_text("Step")
    visitor.button("Stop").click()
    expect(visitor.status).to_contain_text("Stopped at step")
    assert changed(sign.photo, open_photo(visitor.download()))[sign.mask > 200].all()
    expect(visitor.status).to_contain_text("Stopped at step")
    expect(visitor.button("Start")).to_be_enabled()
    visitor.page.get_by_text("Save more").click()
    assert Image.open(visitor.download("Animation (GIF)")).n_frames >= 2


def test_bad_input_gets_one_line_and_loses_no_work(visitor, sign, tmp_path):
    visitor.drag("Brush", [(60, 360), (160, 360)], sign.photo.size)
    (tmp_path / "<b>notes.png").write_text("no")
    visitor.offer(tmp_path / "<b>notes.png")
    expect(visitor.page.get_by_text("notes.png is not an image")).to_be_visible()
    for prompt, cause in (("", "The prompt is empty"), ("gold " * 90, "The prompt is too long")):
        visitor.start(prompt)
        expect(visitor.page.get_by_text(cause)).to_be_visible()
    save_mask(sign.mask[:9], tmp_path / "small.png")
    visitor.page.get_by_text("More mask tools").click()
    with visitor.page.expect_file_chooser() as chooser:
        visitor.button("Upload a mask").click()
    chooser.value.set_files(tmp_path / "small.png")
    expect(visitor.page.get_by_text("The mask is 640×9")).to_be_visible()
    mask = saved_mask(visitor)
    assert mask[360, 70:150].min() > 200 and overlap(mask[:340], sign.mask[:340]) > 0.85


def test_a_photo_without_text_invites_the_brush(visitor, tmp_path):
    wall = Photo(np.full((300, 200, 3), 120, np.uint8))
    wall.save(tmp_path / "wall.png")
    visitor.upload(tmp_path / "wall.png")
    expect(visitor.page.get_by_text("No text was found in this photo. Brush")).to_be_visible()
    visitor.drag("Brush", [(50, 150), (150, 150)], wall.size)
    apply_preset(visitor, "gold")
    assert changed(wall, open_photo(visitor.download()))[150, 60:140].all()


def test_lines_are_left_out_by_a_click_and_found_again_by_a_scribble(visitor, sign):
    visitor.page.get_by_role("tab", name="Choose lines").click()
    lines = visitor.page.locator("#lines img")
    with visitor.changing(lines):
        box = lines.bounding_box()
        lines.click(position={"x": box["width"] / 2, "y": box["height"] / 2 - 70 * box["width"] / 640})
    assert overlap(saved_mask(visitor), sign.masks[1]) > 0.85
    visitor.page.get_by_role("tab", name="Brush").click()
    visitor.drag("Brush", [(160, 130), (480, 130)], sign.photo.size, colour=1)
    assert overlap(saved_mask(visitor), sign.mask) > 0.85
    with visitor.changing(lines):
        visitor.page.get_by_label("number input for Thin or thicken").fill("0.6")
    assert saved_mask(visitor).sum() > 1.4 * sign.mask.sum()
    with visitor.changing(lines):
        visitor.button("Reset the mask").click()
    assert overlap(saved_mask(visitor), sign.mask) > 0.85


def test_presets_sliders_exports_and_the_gallery(visitor, sign):
    apply_preset(visitor, "moss")
    moss = open_photo(visitor.download())
    apply_preset(visitor, "neon")
    visitor.page.get_by_text("Adjust the look").click()
    with visitor.changing(visitor.after):
        visitor.page.get_by_label("number input for Spread").fill("0")
    visitor.page.get_by_text("Save more").click()
    assert open_style(visitor.download("Style file")).dials.spread == 0
    assert overlap(open_photo(visitor.download("Letters alone (PNG)")).alpha, sign.mask) > 0.7
    with visitor.changing(visitor.after):
        visitor.page.locator("#history").get_by_text("moss").click()
    assert not changed(moss, open_photo(visitor.download())).any()


def test_each_line_can_take_its_own_style(visitor, sign):
    visitor.page.get_by_role("tab", name="Choose lines").click()
    lines = visitor.page.locator("#lines img")
    with visitor.changing(lines):
        lines.click(position={"x": lines.bounding_box()["width"] / 2, "y": lines.bounding_box()["height"] * 0.7})
    apply_preset(visitor, "moss")
    visitor.button("Keep this, and restyle other lines").click()
    visitor.live.wait_for()
    apply_preset(visitor, "roses")
    result = open_photo(visitor.download())
    assert [mean_colour(result, mask).argmax() for mask in sign.masks] == [1, 0]
