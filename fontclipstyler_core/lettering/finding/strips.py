"""The strokes in one box: cut it out as a strip, run MaskNet, and map the answer back at full size."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import masked_blur, resize, scaled
from fontclipstyler_core.lettering.box import Box
from fontclipstyler_core.models.masknet import STRIDE, label_strip

STRIP_HEIGHTS = (48, 64, 96, 128)  # those that MaskNet was trained on; the taller need detail to fill them
ENLARGEMENTS = (1.3, 2.4)  # the most, at a first reading and at a close one
PROSE = 18  # a length in heights from which the lowest will do: a page has many such lines
MAX_STRIP_WIDTH = 4096
MARGINS = (0.35, 0.08)  # along and across, in box heights; the detector's boxes are already loose
AHEAD, TALL = 0.8, 1.25  # a refitted box's margin at each end, and its height, in letter heights
SNAP_ABOVE = 1.5  # photo pixels to a strip pixel; below it, MaskNet has seen all there is
SNAP_WEIGHT = 10.0  # in logits: how far a pixel's own colour can overrule MaskNet


def large_strokes(pixels: np.ndarray, area: int) -> np.ndarray:
    """(h, w) uint8: a copy of the whole photo, of about `area` pixels, with only its large strokes, black on white."""
    cells = scaled(pixels.shape[1::-1], (area / pixels[..., 0].size) ** 0.5 / STRIDE)
    logits = label_strip(resize(pixels, (cells[0] * STRIDE, cells[1] * STRIDE))).strokes
    return resize(
        (255 * (0.45 - logits / 3).clip(0, 1)).astype(np.uint8), scaled(pixels.shape[1::-1], len(logits) / len(pixels))
    )


@dataclass(frozen=True, eq=False)
class Strip:
    """A box of the photo, straightened, with MaskNet's answer."""

    box: Box
    pixels: np.ndarray  # (h, w, 3) uint8
    logits: np.ndarray  # (h, w) float32, positive on strokes
    scale: float  # strip pixels to a photo pixel
    is_text: float  # a logit

    @classmethod
    def read(cls, pixels: np.ndarray, box: Box, *, closely: bool = False) -> "Strip":
        """From the whole photo's (H, W, 3) uint8 pixels."""
        outer = box.grown(MARGINS[0] * box.height, MARGINS[1] * box.height)
        tallest = min(outer.height * ENLARGEMENTS[closely], STRIP_HEIGHTS[-2 + closely])
        height = max(
            each for each in STRIP_HEIGHTS if each <= max(tallest, STRIP_HEIGHTS[box.length < PROSE * box.height])
        )
        scale = min(height / outer.height, MAX_STRIP_WIDTH / outer.length)
        width = max(2, int(np.ceil(outer.length * scale / STRIDE))) * STRIDE
        strip = box.straightened(pixels, scale, (height, width))
        logits, _, is_text = label_strip(strip)
        places = cv2.transform(np.indices((width, height), np.float32).T, box.from_strip(scale, strip.shape))
        logits[((places < -1) | (places > pixels.shape[1::-1])).any(2)] = -4  # past the photo's edge
        return cls(box, strip, logits, scale, is_text)

    @cached_property
    def certainty(self) -> float:
        """0 to 1: how clear-cut the strokes are. Things that only resemble text score low."""
        chance = 1 / (1 + np.exp(-self.logits.clip(-20, 20)))
        nearby = cv2.dilate(chance, np.ones((3, 3), np.uint8))  # or thin strokes, which are all edge, would score low
        return float(np.sum((nearby > 0.85) & (chance > 0.3)) / (np.sum(chance > 0.3) + 20))

    @property
    def ink(self) -> float:
        """The strokes' area in the photo's pixels."""
        return float(np.sum(self.logits > 0)) / self.scale**2

    @property
    def sure_ink(self) -> float:
        """What two readings of the same text are compared by."""
        return self.ink * self.certainty**2.5 * (1 if self.whole else 0.8)

    @property
    def whole(self) -> bool:
        """Whether no stroke runs off the strip."""
        return bool(max(self.logits[[0, -1]].max(), self.logits[:, [0, -1]].max()) <= 0)

    @property
    def runs_on(self) -> bool:
        """Whether a letter lies across either end."""
        quarter = len(self.logits) // 4
        return bool(self.logits[quarter:-quarter, [0, -1]].max() > 0)

    def refitted(self) -> Box:
        """The box drawn closer round the strokes, and longer, in case the detector cut the line short."""
        points = cv2.transform(np.argwhere(self.logits > 0)[None, :, ::-1].astype(np.float32), self.to_photo())[0]
        (start, top), (end, foot) = np.percentile(self.box.local(points), (0.3, 99.7), axis=0).tolist()
        x, y = ((start + end) / 2, (top + foot) / 2) @ self.box.axes + (self.box.x, self.box.y)
        height = max(foot - top, self.box.height / 3)
        return Box(x, y, end - start + 2 * AHEAD * height, TALL * height, self.box.angle)

    def own_strokes(self) -> "Strip":
        """Without the strokes that lie mostly in the margin: they belong to the neighbouring lines."""
        height, width = self.logits.shape
        inside = np.zeros((height, width), np.uint8)
        size = np.multiply((self.box.length + 0.4 * self.box.height, self.box.height * 0.9), self.scale)
        Box((width - 1) / 2, (height - 1) / 2, *size).fill(inside, 1)
        return self.keeping(inside, share=0.6)

    def keeping(self, area: np.ndarray, share: float) -> "Strip":
        """Only the strokes with more than `share` of their pixels in `area`, (h, w) zeros and ones."""
        count, labels = cv2.connectedComponents((self.logits > 0).view(np.uint8))
        flat = labels.ravel().astype(np.intp)
        sizes, within = np.bincount(flat, minlength=count), np.bincount(flat, area.ravel(), count)
        dropped = (within <= share * sizes) | (sizes < 4)
        dropped[0] = False
        return replace(self, logits=np.where(dropped[np.asarray(labels, np.int32)], np.float32(-4), self.logits))

    def to_photo(self) -> np.ndarray:
        """The (2, 3) matrix from this strip's x and y to the photo's."""
        return self.box.from_strip(self.scale, self.logits.shape)

    def draw(self, mask: np.ndarray, pixels: np.ndarray) -> None:
        """Add the strokes to the photo's (H, W) uint8 mask."""
        height, width = self.logits.shape
        window = replace(self.box, length=width / self.scale, height=height / self.scale).window(mask.shape)
        matrix = self.to_photo()
        matrix[:, 2] -= (window[1].start, window[0].start)

        def enlarge(plane: np.ndarray, outside: float) -> np.ndarray:
            return cv2.warpAffine(plane, matrix, mask[window].shape[::-1], borderValue=(outside,))

        if 1 / self.scale > SNAP_ABOVE:
            logits = enlarge(cv2.GaussianBlur(self.logits.clip(-6, 6), (3, 3), 0.5), -6)
            coverage = self._snap(logits, pixels[window], cv2.invertAffineTransform(matrix))
        else:
            chance = 1 / (1 + np.exp(-self.logits.clip(-20, 20)))
            chance = cv2.GaussianBlur(chance, (0, 0), 0.3 * self.scale) if self.scale > 1.5 else chance
            coverage = (enlarge(chance, 0) - 0.5) * 1.6 + 0.5
        coverage = cv2.convertScaleAbs(np.maximum(coverage, 0), alpha=255)
        # Only the outline is soft: doubt elsewhere is settled one way or the other.
        solid, around = (coverage > 127).view(np.uint8), np.ones((3, 3), np.uint8)
        coverage = np.maximum(coverage * cv2.dilate(solid, around), cv2.erode(solid, around) * np.uint8(255))
        np.maximum(mask[window], coverage, out=mask[window])

    def _snap(self, logits: np.ndarray, pixels: np.ndarray, to_strip: np.ndarray) -> np.ndarray:
        """Coverage at full size: each pixel near the outline sides with the nearer of the local ink and ground."""
        strokes, colours = (self.logits > 0).view(np.uint8), self.pixels.astype(np.float32)

        def local_colour(region: np.ndarray) -> np.ndarray:
            return masked_blur(colours, cv2.erode(region, np.ones((3, 3), np.uint8)) + np.float32(0.02) * region, 1.5)

        ink, ground = local_colour(strokes), local_colour(1 - strokes)
        contrast = np.square(ink - ground).sum(2, keepdims=True)
        direction = (ink - ground) / (contrast + 30**2)  # where the two are alike, colour says nothing
        middle = np.sum(direction * (ink + ground) / 2, 2)
        outline = cv2.morphologyEx(strokes, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))

        rows, columns = np.nonzero(np.abs(logits) < 4.5)
        x, y = (to_strip[:, :2] @ np.stack([columns, rows]) + to_strip[:, 2:]).round().astype(int)
        at = y.clip(0, strokes.shape[0] - 1), x.clip(0, strokes.shape[1] - 1)
        vote = (np.einsum("nc,nc->n", direction[at], pixels[rows, columns]) - middle[at]).clip(-0.5, 0.5)
        logits[rows, columns] += SNAP_WEIGHT * vote * outline[at]
        smooth = cv2.GaussianBlur(logits.clip(-5, 5), (0, 0), max(0.6, 0.2 / self.scale))
        return smooth * max(0.14, 0.04 / self.scale) + 0.5
