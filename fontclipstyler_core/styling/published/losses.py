"""The published losses. Pictures are (N, 3, H, W) in [0, 1], and embeddings are unit vectors, (N, 512)."""

from collections.abc import Sequence

import torch
import torch.nn.functional as F
from torch import Tensor


def directional_losses(styled: Tensor, source: Tensor, text_direction: Tensor) -> Tensor:
    """(N,): how far each picture's move from the source is from parallel to the text's (eq. 2, 6)."""
    return 1 - F.cosine_similarity(styled - source, text_direction, dim=-1)


def patch_loss(losses: Tensor, floor: float) -> Tensor:
    """The patches' mean loss, in which one that is already styled enough counts as 0 (eq. 3)."""
    return torch.where(losses > floor, losses, 0).mean()


def distance_loss(styled: Tensor, photo: Tensor, distance: Tensor) -> Tensor:
    """Penalise change more the farther it lies from the text (eq. 4). distance: (H, W), zero on the strokes."""
    return F.mse_loss(styled * distance, photo * distance) / 2


def background_distances(patches: Tensor, background: Tensor) -> Tensor:
    """(N,): how far each patch lies from the mean of the background's embeddings. From τ up, it is text (eq. 5)."""
    return 1 - F.cosine_similarity(patches, background.mean(0), dim=-1)


def feature_loss(styled: Sequence[Tensor], photo: Sequence[Tensor]) -> Tensor:
    """The content loss, and on background patches the reconstruction loss (eq. 7).

    Eq. 7 writes a sum of squares. Its weight of 150 is CLIPstyler's, and balances the others only for a mean.
    """
    return torch.stack([F.mse_loss(a, b) for a, b in zip(styled, photo, strict=True)]).sum()


def total_variation(picture: Tensor) -> Tensor:
    """The L2 norms of the differences between neighbours, across, down and along both diagonals, added."""
    differences = (
        picture[..., :, 1:] - picture[..., :, :-1],
        picture[..., 1:, :] - picture[..., :-1, :],
        picture[..., 1:, 1:] - picture[..., :-1, :-1],
        picture[..., 1:, :-1] - picture[..., :-1, 1:],
    )
    return torch.stack([difference.norm() for difference in differences]).sum()
