import io

import numpy as np
from PIL import Image
from playwright.sync_api import expect
from skimage import data

from fontclipstyler_core import Photo, open_photo
from tests.signs import mean_colour


def test_a_shape_and_a_tint_are_chosen_undone_and_dropped_by_a_new_prompt(visitor, sign):
    visitor.press("gold")
    visitor.field("Shape").select_option("inflated")
    visitor.field("Tint name or code").fill("#0b5fa5")
    visitor.field("Tint name or code").press("Enter")
    visitor.settle()
    picture = open_photo(visitor.download())
    assert np.abs(np.median(picture.pixels[sign.masks[0] > 127], 0) - (11, 95, 165)).max() <= 3
    visitor.press("Undo")
    expect(visitor.field("Tint name or code")).to_have_value("")
    expect(visitor.field("Shape")).to_have_value("inflated")
    visitor.start("pink neon light")
    expect(visitor.status).to_contain_text("Done")
    expect(visitor.field("Shape")).to_have_value("neon-tube")


def test_an_uploaded_texture_becomes_the_letters(visitor, sign, tmp_path):
    Photo(data.coffee()).save(tmp_path / "coffee.png")
    visitor.upload(tmp_path / "coffee.png", "texture")
    red, _, blue = mean_colour(open_photo(visitor.download()), sign.mask)
    assert red > blue + 50


def test_a_title_is_typed_survives_a_reload_and_is_saved_at_its_width(visit):
    visitor = visit()
    visitor.page.locator("header").get_by_text("New title").click()
    visitor.settle()
    visitor.retype("Hi there")
    visitor.field("Width in pixels").fill("640")
    visitor.field("Width in pixels").press("Enter")
    visitor.settle()
    visitor.page.reload()
    visitor.settle()
    picture = open_photo(visitor.download())
    assert picture.size[0] == 640 and picture.alpha.min() == 0 and picture.alpha.max() == 255


def test_a_prompt_is_foreseen_while_it_is_typed_and_the_picture_stays_as_it_is(visitor):
    image, before = visitor.page.locator("#foreseen"), visitor.canvas.get_attribute("data-shown")
    visitor.field("Prompt").fill("green moss")
    expect(image).to_be_visible()
    red, green, blue = np.asarray(Image.open(io.BytesIO(image.screenshot())).convert("RGB")).mean((0, 1))
    assert green > max(red, blue) + 3
    assert visitor.canvas.get_attribute("data-shown") == before
    visitor.field("Prompt").fill("")
    expect(image).to_be_hidden()
