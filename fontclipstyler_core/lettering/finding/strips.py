"""The strokes in one box: cut it out as a strip, run MaskNet, and map the answer back at full size."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import masked_blur, resize, scaled
from fontclipstyler_core.lettering.box import Box
from fontclipstyler_core.models.masknet import STRIDE, label_strokes

STRIP_HEIGHTS = (64, 96, 128)  # those that MaskNet was trained on; the taller are for lines with detail to fill them
ENLARGEMENTS = (1.33, 2.4)  # the most, at a first reading and at a close one
MAX_STRIP_WIDTH = 4096
MARGINS = (0.35, 0.08)  # along and across, in box heights; the detector's boxes are already loose
DOUBTED = 2.8  # in logits below zero: a mark that MaskNet is surer than this about is an arrow or a logo
EVEN = 10  # of 255: how much a plain ground varies
BENEFIT = 0.3  # of the doubt, in logits
SNAP_ABOVE = 1.5  # photo pixels to a strip pixel; below it, MaskNet has seen all there is
SNAP_WEIGHT = 10.0  # in logits: how far a pixel's own colour can overrule MaskNet


def large_strokes(pixels: np.ndarray, area: int) -> np.ndarray:
    """(h, w) uint8: a copy of the whole photo, of about `area` pixels, with only its large strokes, black on white."""
    cells = scaled(pixels.shape[1::-1], (area / pixels[..., 0].size) ** 0.5 / STRIDE)
    logits = label_strokes(resize(pixels, (cells[0] * STRIDE, cells[1] * STRIDE)))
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

    @classmethod
    def read(cls, pixels: np.ndarray, box: Box, *, closely: bool = False) -> "Strip":
        """From the whole photo's (H, W, 3) uint8 pixels."""
        outer = box.grown(MARGINS[0] * box.height, MARGINS[1] * box.height)
        tallest = outer.height * ENLARGEMENTS[closely]
        heights = [h for h in STRIP_HEIGHTS[: 2 + closely] if h <= max(tallest, STRIP_HEIGHTS[0])][-2:]
        scale = min(heights[-1] / outer.height, MAX_STRIP_WIDTH / outer.length)
        width = int(np.ceil(outer.length * scale / STRIDE)) * STRIDE
        strip = box.straightened(pixels, scale, (heights[-1], width))
        # Past the photo's edge the strip repeats it, and would draw a stroke that is cut there out into a slab.
        places = cv2.transform(np.indices((width, heights[-1]), np.float32).T, box.from_strip(scale, strip.shape))
        beyond = ((places < -1) | (places > pixels.shape[1::-1])).any(2)
        if beyond.any() and not beyond.all():
            ground = np.median(strip[~beyond], 0)
            if np.percentile(np.abs(strip[~beyond] - ground).max(1), 40) < EVEN:  # on a busy one it would add an edge
                strip[beyond] = ground
        # From farther off, MaskNet sees more of a wide stroke's surroundings.
        sizes = [(max(1, round(width * height / heights[-1] / STRIDE)) * STRIDE, height) for height in heights]
        logits = np.mean([resize(label_strokes(resize(strip, size)), sizes[-1]) for size in sizes], 0)
        logits[beyond] = -4
        return cls(box, strip, logits, scale)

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

    def refitted(self) -> Box:
        """The box drawn closer round the strokes, and longer, in case the detector cut the line short."""
        weights = (self.logits > -0.5).sum(1)
        top, bottom = np.searchsorted(np.cumsum(weights), np.multiply((0.01, 0.99), weights.sum()))
        height = float(np.clip((bottom - top + 1) / self.scale * 1.3, 0.5 * self.box.height, 1.15 * self.box.height))
        x, y = self.to_photo() @ ((self.logits.shape[1] - 1) / 2, (top + bottom) / 2, 1)
        return Box(x, y, self.box.length + height / 2, height, self.box.angle)

    def points(self) -> np.ndarray:
        """(N, 2): the x and y in the photo of the strokes' pixels."""
        rows, columns = np.nonzero(self.logits > 0)
        return (self.to_photo() @ np.stack([columns, rows, np.ones_like(rows)])).T

    def holds(self, other: "Strip") -> bool:
        """Whether most of the other's strokes are among this one's."""
        if not self.box.overlap(other.box):
            return False
        inked = np.pad(cv2.dilate(self.logits, np.ones((3, 3), np.uint8)) > 0, 1)
        places = cv2.transform(other.points()[None], cv2.invertAffineTransform(self.to_photo()))[0] + 1
        x, y = places.round().clip(0, np.subtract(inked.shape[::-1], 1)).astype(int).T
        return bool(inked[y, x].mean() > 0.6)

    @cached_property
    def busy(self) -> bool:
        """Whether the ground is a picture rather than a sign."""
        ground = self.pixels[cv2.dilate(self.logits, np.ones((7, 7), np.uint8)) < 0].astype(np.float32)
        return len(ground) > 0 and bool(np.median(np.abs(ground - np.median(ground, 0)).max(1)) > EVEN)

    def with_borderline_strokes(self) -> "Strip":
        """On an even ground, where little else resembles a stroke, with what MaskNet barely rejected."""
        return self if self.busy else replace(self, logits=self.logits + BENEFIT)

    def with_ink_coloured_marks(self) -> "Strip":
        """On an even ground, with the hairlines and bare stems that MaskNet doubted, but that have the ink's colour."""
        strokes, colours = self.logits > 0, self.pixels.astype(np.float32)
        around = cv2.dilate(strokes.view(np.uint8), np.ones((7, 7), np.uint8)).view(bool) & (self.logits < -1.5)
        if min(strokes.sum(), around.sum()) < 30:
            return self
        ink, ground = np.median(colours[strokes], 0), np.median(colours[around], 0)
        contrast = float(np.linalg.norm(ink - ground))
        if contrast < 25 or np.percentile(np.linalg.norm(colours[around] - ground, axis=1), 75) > 0.33 * contrast:
            return self
        share = (colours - ground) @ (ink - ground) / contrast**2
        hairlines = cv2.morphologyEx(share, cv2.MORPH_TOPHAT, np.ones((7, 7), np.uint8))  # blur leaves them pale
        like = (share + 0.7 * hairlines > 0.5) & (
            np.linalg.norm(colours - ground - share[..., None] * (ink - ground), axis=2) < 0.4 * contrast
        )
        count, labels, stats, _ = cv2.connectedComponentsWithStats(like.view(np.uint8))
        _, top, _, height = cv2.boundingRect(strokes.view(np.uint8))
        lefts, tops, widths, heights, areas = stats.T
        suspected = np.bincount(labels.ravel(), self.logits.clip(-6, 1).ravel(), count) > -DOUBTED * areas
        in_line = (tops > max(top - 0.2 * height, 0)) & (tops + heights < min(top + 1.2 * height, len(strokes)))
        found = np.bincount(labels.ravel(), strokes.ravel(), count) > 0.6 * areas
        cut = (lefts == 0) | (lefts + widths == strokes.shape[1])  # there is no telling what it is the end of
        letters = suspected & in_line & (areas > 3) & ((widths < 2 * height) & ~cut | found)
        beside = cv2.dilate(strokes.view(np.uint8), np.ones((3, 3), np.uint8)).view(bool) & (share < 0.5)
        added = ~beside & letters[np.asarray(labels, np.int32)] & like & (self.logits > -3 * DOUBTED)
        return replace(
            self,
            logits=np.where(
                added, np.maximum(self.logits, 10 * ((share + 0.7 * hairlines).clip(0, 1) - 0.48)), self.logits
            ),
        )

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
