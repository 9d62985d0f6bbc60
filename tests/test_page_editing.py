"""Rewording, writing, erasing and making a font, in a real Chromium."""

import numpy as np
from playwright.sync_api import expect

from fontclipstyler_core import Photo, find_lettering, open_font, open_photo, read_lines
from tests.signs import changed, mean_colour


def test_each_edit_feeds_the_next(visitor, sign):
    visitor.open_tab("Reword")
    expect(visitor.page.get_by_label("Line 2")).to_have_value("SALE")
    visitor.page.get_by_label("Line 1").fill("SHUT")
    visitor.button("Reword").click()
    expect(visitor.status).to_contain_text("Done")
    visitor.open_tab("Erase")
    with visitor.changing(visitor.after):
        visitor.button("Erase the letters").click()
    assert open_photo(visitor.download()).pixels[:220].max() < 130
    visitor.button("Erase the letters").click()
    expect(visitor.page.get_by_text("The mask is empty")).to_be_visible()  # the line that was spared stays so
    visitor.button("Undo the edit").click()
    visitor.live.wait_for()

    visitor.open_tab("Write")
    visitor.page.get_by_label("New text").fill("<b>10%")
    visitor.drag("Brush", [(30, 335), (200, 390)], sign.photo.size, colour=2)
    visitor.button("Write").click()
    visitor.after.wait_for()
    visitor.page.locator("#presets").get_by_text("roses", exact=True).click()
    expect(visitor.status).to_have_text("Roses")
    result = open_photo(visitor.download())
    lettering = find_lettering(result)
    assert read_lines(result, lettering)[:2] == ["SHUT", "SALE"]
    assert not changed(sign.photo, result)[sign.masks[1] > 0].any()
    assert mean_colour(result, 255 * (result.pixels[..., 0] > 80) * (result.pixels[..., 2] < 110))[0] > 100
    assert changed(sign.photo, result)[335:390, 30:200].mean() > 0.2


def test_a_brushed_line_can_be_reworded(visitor, tmp_path):
    Photo(np.full((400, 640, 3), 200, np.uint8)).save(tmp_path / "wall.png")
    visitor.upload(tmp_path / "wall.png")
    visitor.open_tab("Reword")
    expect(visitor.page.get_by_text("and press Reword")).to_be_visible()
    visitor.drag("Brush", [(200, 150), (240, 250), (280, 150), (320, 250)], (640, 400))
    visitor.button("Reword").click()
    expect(visitor.page.get_by_label("Line 1")).to_be_visible()


def test_a_font_is_watched_downloaded_and_written_with(visitor):
    visitor.open_tab("Make a font")
    visitor.page.get_by_label("Characters").fill("営業")
    visitor.page.get_by_label("Style transfer").check()
    visitor.button("Make the font").click()
    status = visitor.page.locator("#font-status p")
    expect(status).to_contain_text("Step")
    expect(visitor.page.locator("#sheet img")).to_be_visible()
    visitor.button("Stop").click()
    expect(status).to_contain_text("Stopped at step")
    assert open_font(visitor.download("Download the font")).has("営業")
    visitor.button("Use it to reword and write").click()
    visitor.open_tab("Edit a photo")
    visitor.open_tab("Write")
    visitor.page.locator("#font-choice").get_by_role("button").first.click()
    expect(visitor.page.locator("#font-file")).to_contain_text("playfair-display-jp")
