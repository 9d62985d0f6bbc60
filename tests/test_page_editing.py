"""Rewording, adding text and making a font, with a mouse, with fingers and with the keyboard alone."""

import numpy as np
from playwright.sync_api import expect

from fontclipstyler_core import Photo, find_lettering, open_font, open_project, read_lines
from tests.screen import download_of_the_screen, saved
from tests.signs import ON_OPEN, ON_SALE, changed, mean_colour


def reads(picture):
    return read_lines(picture, find_lettering(picture))


def blocks(visitor):
    return open_project(visitor.download("project")).blocks


def test_text_is_picked_by_a_click_and_typed_over_again_and_again(visitor, sign):
    visitor.click(ON_SALE)
    visitor.press("moss")
    visitor.click(ON_OPEN)
    expect(visitor.words).to_have_value("OPEN")
    expect(visitor.words).to_be_focused()
    visitor.retype("BEAR")
    visitor.retype("WOLF")
    result = download_of_the_screen(visitor, sign.masks[0])
    assert reads(result)[0] == "WOLF" and mean_colour(result, sign.masks[1]).argmax() == 1
    visitor.press("Undo")
    expect(visitor.words).to_have_value("BEAR")
    assert reads(download_of_the_screen(visitor, sign.masks[0]))[0] == "BEAR"
    visitor.press("Erase")
    assert saved(visitor).pixels[:220].max() < 130
    visitor.press("Restore")
    assert not changed(sign.photo, saved(visitor))[:220].any()


def test_blocks_are_joined_and_split(visitor):
    visitor.click(ON_OPEN)
    visitor.press("Join")
    visitor.click(ON_SALE)
    expect(visitor.words).to_have_value("OPEN\nSALE")
    visitor.press("Split into lines")
    expect(visitor.field("Blocks of text").get_by_role("button")).to_have_text(["All text", "OPEN", "SALE"])


def test_added_text_is_moved_sized_turned_and_bent_by_its_handles(visitor, sign):
    def placement():
        return blocks(visitor)[-1].fate.placement

    visitor.drag([(20, 320), (180, 380)], "Add text")
    expect(visitor.words).to_be_focused()
    visitor.retype("<b>10%")
    visitor.press("Eyedropper")
    visitor.click((20, 20))
    assert np.allclose(list(bytes.fromhex(visitor.field("Colour").input_value()[1:])), (32, 62, 112), atol=3)
    visitor.field("Colour").fill("#ff0000")
    assert (saved(visitor).pixels[320:380, 20:180, 0] > 200).mean() > 0.05

    visitor.drag([(100, 350), (110, 280), (120, 230)])
    assert np.allclose((placement().box.x, placement().box.y), (120, 230), atol=2)
    visitor.drag([(200, 260), (210, 270)])
    assert np.allclose((placement().box.length, placement().box.height), (180, 80), atol=4)
    visitor.drag([(30, 230), (30, 245), (30, 260)])
    assert placement().bend > 1
    visitor.drag([(120, 190), (140, 190), (160, 190)])
    assert abs(np.degrees(placement().box.angle) - 45) < 4
    assert abs(int(visitor.field("Turn").input_value()) - 45) < 4
    visitor.press("Undo")  # a whole drag is one step
    assert placement().box.angle == 0 and placement().bend > 1
    assert not changed(sign.photo, saved(visitor))[340:].any()


def test_a_double_click_writes_once_and_a_drawn_circle_makes_a_ring(visitor):
    visitor.button("Add text").click()
    visitor.page.mouse.dblclick(*visitor.on_screen((110, 360)))
    visitor.settle()
    expect(visitor.words).to_have_value("Your text")
    expect(visitor.words).to_be_focused()
    visitor.click(ON_OPEN)
    assert len(blocks(visitor)) == 3
    circle = [(540 + 55 * np.cos(turn), 300 + 55 * np.sin(turn)) for turn in np.linspace(0, 6.2, 16)]
    visitor.drag(circle, "Add text")
    assert [block.fate.placement.bend for block in blocks(visitor)[2:]] == [0, 2 * np.pi]


def test_brushed_letters_that_cannot_be_read_can_be_reworded(visit, tmp_path):
    visitor, wall = visit(), Photo(np.full((400, 640, 3), 200, np.uint8))
    wall.save(tmp_path / "wall.png")
    visitor.upload(tmp_path / "wall.png")
    visitor.drag([(200, 150), (240, 250), (280, 150), (320, 250)], "Brush")
    visitor.button("Pick").click()
    visitor.click((240, 250))
    visitor.retype("Go")
    visitor.field("Colour").fill("#000000")
    assert saved(visitor).pixels[140:260].min() < 50


def test_a_made_font_is_watched_downloaded_and_stays_on_the_list(visitor):
    visitor.unfold("Make a Japanese font")
    visitor.field("Characters").fill("営業")
    visitor.choose(like="Lobster", font_method="cyclegan")
    visitor.button("Make the font").click()
    status = visitor.page.locator("#font-status")
    expect(status).to_contain_text("Step")
    expect(visitor.page.get_by_alt_text("Glyphs")).to_be_visible()
    visitor.button("Stop").click()
    expect(status).to_contain_text("Stopped at step")
    made = open_font(visitor.download("font"))
    assert made.has("営業")

    visitor.click(ON_SALE)
    visitor.retype("営業")
    for family in (made.family, "Oswald", made.family):
        visitor.button("Font").click()
        visitor.field("Search the fonts").fill(family)
        visitor.press(family)
        expect(visitor.button("Font")).to_have_text(family)
    assert blocks(visitor)[1].fate.font.family == made.family


def test_the_keyboard_alone_retypes_styles_adds_undoes_and_downloads(visitor, sign):
    keyboard = visitor.page.keyboard

    def press(*keys):
        for key in keys:
            keyboard.press(key)
            visitor.settle()

    def tab_to(control):
        for _ in range(120):
            if control.evaluate("control => control === document.activeElement"):
                return
            keyboard.press("Tab")
        raise AssertionError(f"Tab never reaches {control}")

    tab_to(visitor.button("SALE"))
    press("Enter")
    tab_to(visitor.words)
    press("Control+a")
    keyboard.type("SOLD")
    press("Enter")
    tab_to(visitor.button("moss"))
    press("Enter", "Control+z")
    expect(visitor.button("moss")).to_have_attribute("aria-pressed", "false")
    press("Control+z")
    expect(visitor.words).to_have_value("SALE")
    press("Control+Shift+z", "Control+y", "t", "Enter")
    keyboard.type("NEW")
    press("Enter", "Escape")
    before = blocks(visitor)[-1].fate.placement.box.x
    tab_to(visitor.canvas)
    press("ArrowRight")
    _, sold, new = blocks(visitor)
    assert (sold.fate.text, sold.look.name, new.fate.text) == (
        "SOLD",
        "moss",
        "NEW",
    ) and new.fate.placement.box.x > before
    press("Delete")
    tab_to(visitor.button("Download"))
    with visitor.page.expect_download() as download:
        press("Enter")
    assert download.value.suggested_filename == "sign-edited.png" and len(blocks(visitor)) == 2


def test_one_finger_pans_two_zoom_and_scrolling_never_paints(visit, sign_file):
    visitor = visit(viewport={"width": 390, "height": 720}, has_touch=True, is_mobile=True)
    visitor.upload(sign_file)
    device = visitor.page.context.new_cdp_session(visitor.page)
    actions = []
    visitor.page.on("request", lambda request: "/do/" in request.url and actions.append(request.url))

    def swipe(*fingers):
        """Each finger is where it starts and where it ends."""
        for share in np.linspace(0, 1, 8):
            points = [np.add(start, share * np.subtract(end, start)) for start, end in fingers]
            points = [{"x": x, "y": y, "id": k} for k, (x, y) in enumerate(points)]
            device.send(
                "Input.dispatchTouchEvent", {"type": "touchMove" if share else "touchStart", "touchPoints": points}
            )
        device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        visitor.settle()

    def zoom():
        return float(visitor.canvas.get_attribute("data-zoom"))

    fitted = zoom()
    visitor.button("Brush").tap()
    swipe(((170, 220), (120, 220)), ((220, 220), (270, 220)))
    assert 2.5 < zoom() / fitted < 3.5
    visitor.button("Pick").tap()
    before = visitor.on_screen(ON_OPEN)
    swipe(((200, 200), (240, 250)))
    assert np.allclose(np.subtract(visitor.on_screen(ON_OPEN), before), (40, 50), atol=2)
    visitor.page.touchscreen.tap(*visitor.on_screen(ON_OPEN))
    expect(visitor.words).to_have_value("OPEN")
    expect(visitor.words).not_to_be_focused()  # the phone's keyboard would cover the picture

    visitor.page.keyboard.press("b")
    before = visitor.on_screen(ON_OPEN)
    visitor.page.mouse.move(200, 200)
    visitor.page.mouse.wheel(0, 60)
    swipe(((8, 700), (8, 250)))  # from the panel, and on over the picture
    assert visitor.page.locator("#studio aside").evaluate("panel => panel.scrollTop") > 100
    assert visitor.on_screen(ON_OPEN)[1] < before[1]
    assert len(actions) == 1 and "/do/pick_at" in actions[0]


def test_the_texts_are_saved_edited_and_put_back(visitor, tmp_path):
    visitor.unfold("Translate all the text")
    (edited := tmp_path / "texts.json").write_bytes(visitor.download("texts").read_bytes().replace(b"SALE", b"SEAL"))
    visitor.upload(edited, "texts")
    expect(visitor.field("Blocks of text").get_by_role("button")).to_have_text(["All text", "OPEN", "SEAL"])
    edited.write_text('{"blocks": [\n}')
    visitor.upload(edited, "texts")
    expect(visitor.notice).to_contain_text("texts.json, line 2")
