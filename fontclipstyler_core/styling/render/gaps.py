"""Find the gaps that bolder letters must leave open."""

import cv2
import numpy as np

CROTCH = 0.3  # letter heights round the outline, from one side of a gap to the other, within which it may fill
ACROSS_COUNTER = 0.3  # or this share of the way round a small counter


def gap_middles(solid: np.ndarray, height: float) -> np.ndarray:
    """bool: the middle lines of the counters and of the spaces between (h, w) bool strokes.

    A middle is where two neighbouring pixels are nearest to places that are far apart along the outline. So the tip of
    a wedge, as in M or m, has none, and fills as it would in a bolder font.
    """
    contours, _ = cv2.findContours(solid.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    middles = np.zeros(solid.shape, bool)
    if not contours:
        return middles
    lengths = np.array([len(contour) for contour in contours])
    x, y = np.concatenate(contours)[:, 0].T
    seeds = np.ones(solid.shape, np.uint8)
    seeds[y, x] = 0
    labels = cv2.distanceTransformWithLabels(seeds, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL)[1].astype(np.intp)
    points = np.zeros(labels.max() + 1, np.int32)  # for each label, its place in the list of all the outlines' points
    points[labels[y, x]] = np.arange(len(x))
    nearest, owner = points[labels], np.repeat(np.arange(len(contours)), lengths)
    for here, there in ((np.s_[:, :-1], np.s_[:, 1:]), (np.s_[:-1], np.s_[1:])):
        rows, columns = np.nonzero((np.abs(nearest[here] - nearest[there]) > 3) & ~(solid[here] & solid[there]))
        first, second = nearest[here][rows, columns], nearest[there][rows, columns]
        apart, round_trip = np.abs(first - second), lengths[owner[first]]
        far = np.minimum(apart, round_trip - apart) > np.minimum(CROTCH * height, ACROSS_COUNTER * round_trip)
        far |= owner[first] != owner[second]
        for side in (here, there):
            middles[side][rows[far], columns[far]] = True
    return middles & ~solid
