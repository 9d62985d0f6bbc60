"""Choose, for each patch of a hole, the patch of ground that carries its surroundings on best."""

from dataclasses import dataclass

import cv2
import numpy as np

from fontclipstyler_core.imaging.filters import blur, masked_blur

SIDE, STEP = 12, 6  # of a patch, and between patches, in pixels
GUESSED, COPIED = 0.04, 0.6  # how much such a pixel counts in a match, beside a known one
TONE, ROUGHNESS = 0.15, 6.0  # the same for a patch's mean colour, and for the strength of its grain
NOVELTY = 1.25  # a neighbour's shift is kept unless another fits this much better, so that larger pieces are copied
PATCHY = 150  # what a copy costs, at least, if none of it is known: a narrow board has no whole patch to give
ROWS, COLUMNS = np.indices((SIDE, SIDE)).reshape(2, -1)
NEIGHBOURS = np.array([(-1, 0), (1, 0), (0, -1), (0, 1)])
FEATHER = np.outer(*[np.hanning(SIDE + 4)[2:-2]] * 2).astype(np.float32).ravel()


@dataclass(frozen=True)
class Copies:
    targets: np.ndarray  # (N, 2): the top and left of each patch that touches the hole
    sources: np.ndarray  # (N, 2): and of the patch to copy there
    lifts: np.ndarray  # (N, C): what to add to the copy, since the light differs from place to place


def choose_copies(
    planes: np.ndarray, known: np.ndarray, hole: np.ndarray, sureness: np.ndarray, rounds: int, choices: int
) -> Copies:
    """For (h, w, C) planes that hold a guess where they are not known, of a sureness from 0 to 1. They are overwritten.

    Patches with the most to go on are matched first, so that a line or an edge crosses the hole before the plain
    ground on each side of it closes in (Criminisi, Pérez and Toyama, 2004).
    """
    last, pixels = np.subtract(known.shape, SIDE), planes.reshape(known.size, -1)
    grey = planes.mean(2)
    roughness = np.sqrt(masked_blur(np.square(grey - blur(grey, 1.2)).clip(0, 900), known, 3))
    means, shares = _patch_means(planes), _patch_means(known.astype(np.float32))
    traits = np.dstack([means * TONE**0.5, _patch_means(roughness) * ROUGHNESS**0.5])
    gaps, usable = 1 - shares, shares >= min(0.5, np.quantile(shares, 0.85))
    grid = np.dstack(np.meshgrid(*(np.arange(-STEP, end + SIDE, STEP).clip(0, end) for end in last), indexing="ij"))
    cells = np.argwhere(_patch_means(hole.astype(np.float32))[grid[..., 0], grid[..., 1]] > 0.001)
    targets, shifts = grid[*cells.T], np.zeros_like(grid)
    lifts = np.zeros((len(cells), planes.shape[2]), np.float32)

    def indices(corners: np.ndarray) -> np.ndarray:
        return (corners[..., :1] + ROWS) * known.shape[1] + corners[..., 1:] + COLUMNS

    def patterns(corners: np.ndarray) -> np.ndarray:
        return pixels.take(indices(corners), 0) - means[corners[..., 0], corners[..., 1], None]

    # A weighted distance to every choice is then one product of matrices.
    offered = np.random.default_rng(0).permutation(np.argwhere(usable))[:choices]
    offers, their_traits = patterns(offered), traits[*offered.T]
    squares = np.einsum("npc,npc->np", offers, offers), np.c_[np.square(their_traits).sum(1), gaps[*offered.T]]
    catalogue = np.hstack([-2 * offers.reshape(len(offers), -1), -2 * their_traits, *squares])
    trust, waiting = np.where(known, 1, GUESSED + sureness / 4).astype(np.float32).ravel(), np.arange(len(cells))
    places = indices(targets)
    for count in filter(None, np.diff((np.linspace(0, 1, rounds + 1) ** 1.5 * len(cells)).round().astype(int))):
        now, waiting = np.split(waiting[_by_priority(pixels[:, 1], trust, places[waiting])], [count])
        weights, wanted, own_traits = trust[places[now]], pixels[places[now]], traits[*targets[now].T]
        weights /= weights.sum(1, keepdims=True)
        levels = wanted.mean(1, keepdims=True)
        pattern = wanted - levels
        dearness = PATCHY + 3 * np.einsum("npc,npc,np->n", pattern, pattern, weights)
        request = [(pattern * weights[..., None]).reshape(count, -1), own_traits, weights, np.c_[dearness**0, dearness]]
        found = offered[(np.hstack(request) @ catalogue.T).argmin(1)]

        around = (cells[now, None] + NEIGHBOURS).clip(0, np.subtract(grid.shape[:2], 1)).T
        sources = np.vstack([found[None], (targets[now] + shifts[*around]).clip(0, last)])  # (5, count, 2)
        misses = patterns(sources) - pattern
        costs = np.einsum("knpc,knpc,np->kn", misses, misses, weights)
        costs += np.square(traits[sources[..., 0], sources[..., 1]] - own_traits).sum(2)
        costs += dearness * gaps[sources[..., 0], sources[..., 1]]
        costs[0] *= NOVELTY
        best = np.where(usable[sources[..., 0], sources[..., 1]], costs, np.inf).argmin(0), np.arange(count)
        chosen = pixels[indices(sources[best])]
        lifts[now] = np.einsum("npc,np->nc", wanted - chosen, weights)
        shifts[*cells[now].T] = sources[best] - targets[now]
        _blend_in(pixels, trust, places[now], chosen + lifts[now, None])
    return Copies(targets, targets + shifts[*cells.T], lifts)


def _patch_means(planes: np.ndarray) -> np.ndarray:
    """Of the patch whose top left is at each pixel."""
    return cv2.blur(planes, (SIDE, SIDE), anchor=(0, 0))[: 1 - SIDE, : 1 - SIDE]


def _by_priority(tones: np.ndarray, trust: np.ndarray, places: np.ndarray) -> np.ndarray:
    """The order of (N, SIDE²) patches: first those that are most settled, and show most contrast there."""
    weights, tones = trust[places] - np.float32(0.99 * GUESSED), tones[places]
    totals, sums = weights.sum(1), weights * tones
    variance = np.einsum("np,np->n", sums, tones) / totals - np.square(sums.sum(1) / totals)
    return np.argsort(-totals * (np.abs(variance) + 9) ** 0.35, kind="stable")


def _blend_in(pixels: np.ndarray, trust: np.ndarray, places: np.ndarray, copies: np.ndarray) -> None:
    where, slots = np.unique(places, return_inverse=True)
    weights, old = np.broadcast_to(COPIED * FEATHER, places.shape) * (trust[places] < 1), trust[where]
    changes = np.moveaxis((copies - pixels[places]) * weights[..., None], 2, 0)
    new, *sums = (np.bincount(slots.ravel(), plane.ravel(), len(where)) for plane in (weights, *changes))
    pixels[where] += np.transpose(sums / (old + new))
    trust[where] = np.maximum(old, np.minimum(old + new, COPIED))
