"""How old letters were painted and photographed, learned from their pixels so that new ones can look the same."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from fontclipstyler_core.editing.erase.effects import Effects
from fontclipstyler_core.editing.erase.erasing import Erasure
from fontclipstyler_core.imaging.filters import blur, masked_blur, shifted, signed_distance, swept

ROWS = 10  # of the fill's grid; its columns are half a letter's height apart
SAMPLES = 60_000
DRAWN_SOFTNESS = 0.55  # the sigma that drawn edges already have
GRAINS = (0.6, 1.8)  # the sizes of the fill's noise, in pixels


def without_outline(planes: np.ndarray, strokes: np.ndarray, softness: float) -> np.ndarray:
    """The (h, w) uint8 strokes, less a rim of another colour. The font is that of what is left."""
    depth = signed_distance(strokes)
    deep = np.percentile(depth[depth > 0], 80)
    rim, beyond = (depth > 0.5 + softness) & (depth < 1.7 + softness), (depth < -1 - 2 * softness) & (depth > -8)
    if deep < 2 + softness or not rim.any() or not beyond.any():
        return strokes
    core, edge, ground = (np.median(planes[where], 0) for where in (depth >= deep, rim, beyond))
    mixed = np.clip((edge - ground) @ (core - ground) / (np.square(core - ground).sum() + 1), 0.55, 1)
    if np.linalg.norm(edge - ground - mixed * (core - ground)) < 40:  # only blur
        return strokes
    share = ((planes - edge) @ (core - edge) / np.square(core - edge).sum()).clip(0, 1)
    if np.mean(share[rim] < 0.5) < 0.75 or np.mean(share[depth >= deep] > 0.5) < 0.75:
        return strokes
    return (((share - 0.5) * 2 + 0.5).clip(0, 1) * (depth > 1 + softness) * 255).astype(np.uint8)


def on_own_edges(planes: np.ndarray, strokes: np.ndarray, softness: float, height: float) -> np.ndarray:
    """The (h, w) uint8 strokes, with their outline moved to where the photo is half ink and half ground.

    A mask is a little blunt, and it is in corners and hairlines that one font differs from another.
    """
    depth, band = signed_distance(strokes), 1.5 + softness
    core, outside = depth >= np.percentile(depth[depth > 0], 60), (depth < -1 - softness) & (depth > -4 - 2 * softness)
    ink, ground = (masked_blur(planes, where, 0.2 * height, fallback=0) for where in (core, outside))
    contrast = np.square(ink - ground).sum(2)
    share = ((planes - ground) * (ink - ground)).sum(2) / (contrast + 1)
    if not outside.any() or np.mean(np.abs(share[outside]) > 0.35) > 0.05 or np.mean(share[core] < 0.65) > 0.05:
        return strokes  # the ground or the paint is too uneven to tell
    edge = ((share - 0.5) * max(1, softness / DRAWN_SOFTNESS) + 0.5).clip(0, 1)
    is_trusted = (np.abs(depth) < band) & (contrast > 20**2)
    refined = np.where(is_trusted, edge * (edge > 0.12) * 255, strokes).astype(np.uint8)
    return refined if refined.max() > 127 else strokes


@dataclass(frozen=True, eq=False)
class Finish:
    """The fill is laid over the ground. Then each layer adds its colour: rings, a bevel, a shadow."""

    effects: Effects
    fill: np.ndarray  # (rows, columns, C), over the flat line
    knots: np.ndarray  # the rings' depths inside the outline, in pixels, rising from the outermost
    colours: np.ndarray  # (rings + 2 for the bevel + 3 for any shadow, C)
    grain: tuple[float, ...] = (0, 0)

    @classmethod
    def plain(cls, colour: np.ndarray, grain: float) -> "Finish":
        effects = Effects(0.65, 2, 0, None, 2)
        return cls(effects, colour[None, None], np.array([-2, 2]), np.zeros((4, len(colour))), (grain, 0))

    @classmethod
    def measure(
        cls,
        erased: Erasure,
        before: np.ndarray,
        after: np.ndarray,
        strokes: np.ndarray,
        flat: np.ndarray,
        length: float,
    ) -> "Finish":
        """From the planes of the erasure's window, with the letters and without them.

        strokes: (h, w) uint8, without any outline. flat: (h, w, 2). length: the line's, in its own heights.
        """
        depth, effects = signed_distance(strokes), erased.effects
        rim = max(0.0, -float(np.percentile(depth[erased.strokes > 127], 1)))  # an outline that the mask held
        outermost = effects.width + rim
        inner = min(1 + 2.5 * effects.softness, float(depth.max()))
        outside = np.geomspace(1.5, outermost + 1.5, int(np.clip(outermost, 3, 9))) - 1.5
        knots = np.concatenate([-outside[::-1], np.linspace(0, inner, 4)[1:]])
        finish = cls(replace(effects, width=outermost, outline=effects.outline + rim), np.zeros(0), knots, np.zeros(0))
        cover = finish.cover(strokes)
        finish = replace(finish, fill=_fill(before, after, cover, flat, length))
        residual = before - finish._filled(after, cover, flat)

        where = np.flatnonzero(effects.covering(erased.strokes))
        where = where[:: len(where) // SAMPLES + 1]
        layers, wanted = finish._layers(strokes, depth, cover, where), residual.reshape(cover.size, -1)[where]
        colours = np.linalg.solve(layers.T @ layers + 0.002 * len(where) * np.eye(layers.shape[1]), layers.T @ wanted)
        colours[[0, len(knots) - 1]] = 0  # the ground and the fill are as they are
        return replace(finish, colours=colours, grain=_grain(residual, depth > inner))

    def recoloured(self, colour: np.ndarray) -> "Finish":
        """With a plain fill of this (C,) colour, and the same outline and shadow."""
        rings_on_the_edge = np.flatnonzero(self.knots > -1.5)  # they only mend the old fill's own edge
        colours = self.colours.copy()
        colours[rings_on_the_edge] = 0
        return replace(self, fill=colour[None, None], colours=colours)

    def apply(self, ground: np.ndarray, strokes: np.ndarray, flat: np.ndarray, zoom: float = 1) -> np.ndarray:
        """The ground's planes with (h, w) uint8 letters on them, which are `zoom` times the old ones' size."""
        offset = self.effects.offset and (self.effects.offset[0] * zoom, self.effects.offset[1] * zoom)
        finish = replace(self, effects=replace(self.effects, offset=offset), knots=self.knots * max(zoom, 0.6))
        depth, cover = signed_distance(strokes), self.cover(strokes)
        planes = self._filled(ground, cover, flat)
        where = np.flatnonzero(self.effects.covering(strokes))
        pixels, pattern = (plane.reshape(cover.size, -1) for plane in (planes, ground - blur(ground, 3)))
        for part in np.array_split(where, len(where) // (8 * SAMPLES) + 1):
            added = finish._layers(strokes, depth, cover, part) @ self.colours
            # A strong outline is paint, which the ground's pattern does not show through.
            hidden = (np.linalg.norm(added, axis=1) / 80).clip(0, 1) * (1 - cover.ravel()[part])
            pixels[part] += added - hidden[:, None] * pattern[part]
        rng = np.random.default_rng(0)
        for sigma, amount in zip(GRAINS, self.grain, strict=True):
            noise = blur(rng.standard_normal(cover.shape, np.float32), sigma)
            planes[..., :3] += (noise * (amount / (noise.std() + 1e-6)) * cover)[..., None]
        return planes

    def light_at(self, place: float) -> np.ndarray:
        """(C,): the fill's mean colour at a place along the flat line."""
        return np.array([np.interp(place, np.linspace(-1, 1, len(plane)), plane) for plane in self.fill.mean(0).T])

    def cover(self, strokes: np.ndarray) -> np.ndarray:
        """(h, w) float32: how much of each pixel the fill hides."""
        return blur(strokes * np.float32(1 / 255), np.sqrt(max(self.effects.softness**2 - DRAWN_SOFTNESS**2, 0)))

    def _filled(self, ground: np.ndarray, cover: np.ndarray, flat: np.ndarray) -> np.ndarray:
        cells = _cells(flat, self.fill.shape)
        fill = cv2.remap(self.fill.astype(np.float32), *cells, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        return cv2.blendLinear(fill, ground, cover, 1 - cover)

    def _layers(self, strokes: np.ndarray, depth: np.ndarray, cover: np.ndarray, where: np.ndarray) -> np.ndarray:
        """(len(where), len(colours)): how much of each layer these pixels have."""
        rings = [np.interp(depth.ravel()[where], self.knots, share) for share in np.eye(len(self.knots))]
        bevel = max(1.0, 0.3 * float(depth.max()))
        planes = [slope * (2.5 * bevel) * cover**4 for slope in np.gradient(blur(cover, bevel))]
        if self.effects.offset:
            body = (depth + self.effects.outline + 0.5).clip(0, 1)
            moved, soft = shifted(body, *self.effects.offset), self.effects.softness
            behind = blur(swept(body, *self.effects.offset), soft), blur(moved, soft)
            open_ground = 1 - np.maximum(blur(body, soft), cover)
            planes += [
                plane * open_ground for plane in (*behind, blur(moved, soft + 0.4 * np.hypot(*self.effects.offset)))
            ]
        return np.column_stack([*rings, *(plane.ravel()[where] for plane in planes)])


def _cells(flat: np.ndarray, shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    return (flat[..., 0] + 1) * ((shape[1] - 1) / 2), (flat[..., 1] + 1) * ((shape[0] - 1) / 2)


def _fill(before: np.ndarray, after: np.ndarray, cover: np.ndarray, flat: np.ndarray, length: float) -> np.ndarray:
    """A colour that changes along the line, as light does, plus one that changes down it, as a gradient does."""
    solid = cover > 0.7 * cover.max()
    share, shape = cover[solid][:, None], (ROWS, round(2 * length) + 2)
    # A thin stroke in a soft photo never reaches its own colour.
    colours = after[solid] + (before[solid] - after[solid]) / share
    trust = share[:, 0] ** 8 / (1 + (np.linalg.norm(colours - np.median(colours, 0), axis=1) / 120) ** 2)
    columns, rows = _cells(flat[solid], shape)

    def profile(places: np.ndarray, count: int, values: np.ndarray) -> np.ndarray:
        nearness = np.exp(-0.5 * ((np.arange(count)[:, None] - np.arange(count)) / 0.9) ** 2) + 1e-4
        bins = places.round().clip(0, count - 1).astype(int)
        sums = np.column_stack([np.bincount(bins, trust * value, count) for value in values.T])
        return nearness @ sums / (nearness @ np.bincount(bins, trust, count))[:, None]

    along = profile(columns, shape[1], colours)
    down = profile(rows, ROWS, colours - along[columns.round().clip(0, shape[1] - 1).astype(int)])
    return (along[None] + down[:, None]).clip(0, 255)


def _grain(residual: np.ndarray, core: np.ndarray) -> tuple[float, ...]:
    if core.sum() < 20:
        return 0, 0
    grey = residual[..., :3].mean(2)
    fine, coarse = (masked_blur(grey, core, 1.5 * sigma, fallback=0) for sigma in GRAINS)
    return tuple(1.6 * float(np.median(np.abs(band[core]))) for band in (grey - fine, fine - coarse))
