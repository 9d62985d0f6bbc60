"""Contact sheets. The sheet outranks the number."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

CAPTION = 22


def save_sheet(cells: Sequence[tuple[np.ndarray, str]], path: Path, columns: int, size: tuple[int, int]) -> None:
    """Pictures with their captions, each fitted into `size`."""
    width, height = size[0] + 4, size[1] + 4 + CAPTION * any(caption for _, caption in cells)
    sheet = Image.new("RGB", (columns * width, -(-len(cells) // columns) * height), "white")
    draw, font = ImageDraw.Draw(sheet), ImageFont.load_default(14)
    for index, (pixels, caption) in enumerate(cells):
        left, top = index % columns * width, index // columns * height
        sheet.paste(ImageOps.pad(Image.fromarray(pixels).convert("RGB"), size, color="white"), (left + 2, top + 2))
        draw.text((left + width / 2, top + size[1] + 5), caption, "black", font, "ma")
    path.parent.mkdir(parents=True, exist_ok=True)
    sheet.save(path, quality=88)
