"""The middle lines of the strokes, as a sign maker would bend them: smooth, and straight on through a crossing."""

import cv2
import numpy as np

from fontclipstyler_core.styling.render.fields import cover, ridges

SPUR = 0.42  # a branch that adds less than this share of its root's depth to the stroke is only a corner
STRAIGHT_ON = -0.45  # two branches are one line if the cosine between them is less


def middle_lines(depth: np.ndarray, unit: float) -> list[np.ndarray]:
    """Paths of (N, 2) x and y, about a pixel apart. `unit` is half a stroke's width."""
    from skimage.morphology import skeletonize  # slow to import

    # Thinning alone would eat short arms, such as the bar of a t, so the depth's ridges are kept.
    spines = (depth > 0.2 * unit) & ridges(depth, 0.08 * unit + 0.5, 0.62)
    skeleton = skeletonize(depth > 0, method="lee") > 0
    bridges = cv2.morphologyEx((skeleton | spines).view(np.uint8), cv2.MORPH_CLOSE, _disc(0.5 * unit)) > 0
    _, pieces = cv2.connectedComponents((bridges & (depth > 0)).view(np.uint8))
    skeleton = skeletonize(np.isin(pieces, pieces[skeleton]) & (pieces > 0), method="lee") > 0
    for _ in range(2):
        branches, forks = _branches(skeleton)
        for path in branches:
            ends = [forks[y, x] for x, y in path[[0, -1]]]
            root, tip = (depth[y, x] for x, y in path[[0, -1] if ends[0] else [-1, 0]])
            if sum(map(bool, ends)) == 1 and np.hypot(*(path[0] - path[-1])) + 1.5 + tip < (1 + SPUR) * root:
                skeleton[path[:, 1], path[:, 0]] = False
        skeleton = skeletonize(skeleton | (_keep_dots(depth, skeleton)), method="lee") > 0
    branches, forks = _branches(skeleton)
    return [
        _drawn_out(_smoothed(_trimmed(path, depth, unit), 0.5 * unit), depth, forks, unit)
        for path in _joined(branches, forks, unit)
    ]


def _trimmed(path: np.ndarray, depth: np.ndarray, unit: float) -> np.ndarray:
    """Without the ends that turn aside into a stroke's corner."""
    x, y = path.round().astype(int).T
    most = min(round(1.3 * unit), len(path) // 4)
    if not most or (path[0] == path[-1]).all():
        return path
    start, end = (int(np.argmax(side[: most + 1] > 0.88 * side[most])) for side in (depth[y, x], depth[y, x][::-1]))
    return path[start : len(path) - end]


def _drawn_out(path: np.ndarray, depth: np.ndarray, forks: np.ndarray, unit: float) -> np.ndarray:
    """With its free ends carried on towards the stroke's, so that the letters keep their size."""
    for _ in range(2 if len(path) > 2 and np.hypot(*(path[0] - path[-1])) > 1.5 else 0):
        heading = path[-1] - path[max(len(path) - 1 - round(unit), 0)]
        onward = path[-1] + np.outer(np.arange(round(2 * unit)), heading / max(np.hypot(*heading), 1e-6))
        x, y = onward.round().astype(int).clip(0, np.subtract(depth.shape[::-1], 1)).T
        # At a fork it goes only as far as the bridged line.
        inside = np.logical_and.accumulate(depth[y, x] > 0.45 * unit)
        path = np.vstack([path, onward[inside][1 : round(0.15 * unit) + 1 if forks[y[0], x[0]] else None]])[::-1]
    return path


def _disc(radius: float) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * round(radius) + 1,) * 2)


def _keep_dots(depth: np.ndarray, skeleton: np.ndarray) -> np.ndarray:
    """The middles of the strokes that have no skeleton left."""
    count, labels, _, centres = cv2.connectedComponentsWithStats((cover(depth) > 0.5).view(np.uint8))
    dots = np.zeros_like(skeleton)
    for x, y in centres[np.setdiff1d(np.arange(1, count), labels[skeleton])].round().astype(int):
        dots[y, x] = True
    return dots


def _branches(skeleton: np.ndarray) -> tuple[list[np.ndarray], np.ndarray]:
    """The paths between forks, and a plane that numbers the fork that each pixel touches."""
    pixels, square = skeleton.astype(np.uint8), np.ones((3, 3), np.uint8)
    forks = (cv2.filter2D(pixels, -1, square, borderType=cv2.BORDER_CONSTANT) > 3).view(np.uint8) & pixels
    numbers = cv2.dilate(cv2.connectedComponents(forks)[1].astype(np.float32), square).astype(np.int32)
    contours, nesting = cv2.findContours(pixels - forks, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    paths = []
    for number, contour in enumerate(contours):
        points, (_, _, hole, parent) = contour[:, 0], nesting[0, number]
        if parent >= 0:
            continue
        if hole >= 0:
            paths.append(np.vstack([points, points[:1]]))
            continue
        # The contour of an open line goes there and back.
        ends = np.flatnonzero((np.roll(points, 1, 0) == np.roll(points, -1, 0)).all(1))
        paths.append(points[ends[0] : ends[1] + 1] if len(ends) > 1 else points[: len(points) // 2 + 1])
    return paths, numbers


def _joined(branches: list[np.ndarray], forks: np.ndarray, unit: float) -> list[np.ndarray]:
    meeting: dict[int, list[tuple[int, int, np.ndarray]]] = {}
    for number, path in enumerate(branches):
        for end, points in ((0, path), (1, path[::-1])):
            if fork := forks[points[0, 1], points[0, 0]]:
                heading = points[min(round(2 * unit), len(points) - 1)] - points[0]
                meeting.setdefault(fork, []).append((number, end, heading / max(np.hypot(*heading), 1e-6)))
    partner: dict[tuple[int, int], tuple[int, int]] = {}
    for ends in meeting.values():
        pairs = [(float(a[2] @ b[2]), a[:2], b[:2]) for k, a in enumerate(ends) for b in ends[:k]]
        for cosine, first, second in sorted(pairs):
            if cosine < STRAIGHT_ON and first not in partner and second not in partner:
                partner[first], partner[second] = second, first

    paths, done = [], set()
    starts = [(number, end) for number in range(len(branches)) for end in (0, 1)]
    for start in sorted(starts, key=lambda start: start in partner):  # free ends first, and then the loops
        chain: list[np.ndarray] = []
        link: tuple[int, int] | None = start
        while link and link[0] not in done:
            done.add(link[0])
            branch, onward = branches[link[0]][:: 1 - 2 * link[1]], partner.get((link[0], 1 - link[1]))
            # A skeleton bends towards each fork, so a line that goes straight on is bridged over it.
            skip = min(round(1.3 * unit), (len(branch) - 1) // 3)
            chain.append(branch[skip * (link in partner) : len(branch) - skip * bool(onward)])
            link = onward
        if chain:
            path = np.vstack([*chain, chain[0][:1]] if link else chain)
            even = spaced(path, 1)[0]
            paths.append(np.vstack([even, even[:1]]) if (path[0] == path[-1]).all() else even)
    return paths


def _smoothed(path: np.ndarray, sigma: float) -> np.ndarray:
    points, pad = path.astype(np.float32), min(round(3 * sigma), len(path) - 1)
    if pad < 1:
        return points.repeat(2, 0)
    if (path[0] == path[-1]).all():
        padded = np.pad(points[:-1], ((pad, pad + 1), (0, 0)), "wrap")
    else:
        padded = np.pad(points, ((pad, pad), (0, 0)), "reflect", reflect_type="odd")
    return cv2.GaussianBlur(padded, (1, 2 * pad + 1), sigma)[pad:-pad]


def spaced(path: np.ndarray, spacing: float) -> tuple[np.ndarray, np.ndarray]:
    """Points evenly along a path, about this far apart, and its angle at each."""
    travelled = np.hypot(*np.diff(path.astype(float), axis=0, prepend=path[:1]).T).cumsum()
    places = np.linspace(0, travelled[-1], round(travelled[-1] / spacing) + 1)

    def at(distances: np.ndarray) -> np.ndarray:
        return np.column_stack([np.interp(distances, travelled, axis) for axis in path.T])

    heading = at(places + spacing / 2) - at(places - spacing / 2)
    closed = len(places) > 2 and np.hypot(*(path[0] - path[-1])) < 1
    return at(places)[: len(places) - closed], np.arctan2(heading[:, 1], heading[:, 0])[: len(places) - closed]
