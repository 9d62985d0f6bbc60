"""Runs each network once on the chosen device, and saves what each gave: `on_device.py OUT.npz`."""

import sys

import numpy as np
import torch
from more_itertools import last

from fontclipstyler_core import Lettering, stylize
from fontclipstyler_core.models import clip, hardware
from tests.signs import make_sign

sign = make_sign((("Oak", 128, 64, 90),), (256, 128))
lettering = Lettering.from_mask(sign.mask)
view = torch.from_numpy(sign.photo.pixels[:, :128] / np.float32(255)).permute(2, 0, 1)[None].to(hardware.device())
results = {
    "device": hardware.device().type,
    "view": clip.image_encoder(hardware.fastest_format())(view)[0].float().cpu().numpy(),
}
for method in ("fast", "paper", "clipstyler"):
    steps = 12 if method == "fast" else 2
    frame = last(stylize(sign.photo, lettering, "green moss", method=method, quality="draft", steps=steps))
    results[method] = frame.picture.pixels[sign.mask > 127].mean(0)
np.savez(sys.argv[1], **results)
