"""What a visitor sees on the canvas, to set beside what they download."""

import base64
import io

import cv2
import numpy as np
from PIL import Image
from playwright.sync_api import expect

from fontclipstyler_core import open_photo

CAPTURE = "canvas => ({ png: canvas.toDataURL(), ...canvas.dataset })"


def saved(visitor, kind="picture"):
    return open_photo(visitor.download(kind))


def gap(capture, picture, mask):
    """The mean difference, of 255, between a capture of the canvas and a picture, on the strokes of a mask."""
    canvas = np.asarray(Image.open(io.BytesIO(base64.b64decode(capture["png"].partition(",")[2]))).convert("RGB"))
    zoom, (left, top) = float(capture["zoom"]), map(float, capture["origin"].split(","))
    to_canvas = np.array([[zoom, 0, left + zoom / 2 - 0.5], [0, zoom, top + zoom / 2 - 0.5]])
    seen = cv2.warpAffine(canvas, to_canvas, picture.size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP)
    # The screen's picture is a JPEG that has been scaled, so only what outlasts a blur is compared.
    first, second = (cv2.GaussianBlur(each.astype(np.float32), (0, 0), 2) for each in (seen, picture.pixels))
    return np.abs(first - second)[mask > 127].mean()


def download_of_the_screen(visitor, mask):
    """The download, once it has been found to be what the canvas shows."""
    visitor.settle()
    picture = saved(visitor)
    assert gap(visitor.canvas.evaluate(CAPTURE), picture, mask) < 3
    return picture


def start_long_run(visitor, prompt="green moss"):
    """One that goes on until the test ends it."""
    visitor.unfold("More settings")
    visitor.choose(quality="best", variants="4")
    visitor.start(prompt)


def stop_run(visitor):
    visitor.button("Stop").click()
    expect(visitor.status).to_contain_text("Stopped")
    expect(visitor.button("Start")).to_be_enabled()
    visitor.settle()
