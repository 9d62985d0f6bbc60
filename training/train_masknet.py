"""Train MaskNet on synthetic strips. Run it again with the same checkpoint to resume.

torchrun --standalone --nproc-per-node 2 -m training.train_masknet BACKGROUNDS

Give it a process for each GPU, or each core: two cores learn half as fast again that way as in one process.
"""

import argparse
import os
import time
from collections import deque
from collections.abc import Iterable, Iterator
from pathlib import Path

import cv2
import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor, distributed
from torch.nn.parallel import DistributedDataParallel
from torch.utils.data import DataLoader, IterableDataset

from fontclipstyler_core.models.hardware import fastest_format
from training.export import load_weights, save_network
from training.masknet import MaskNet
from training.strips import make_strip
from training.surfaces import load_backgrounds

# Height, width and batch size. The low strips are cheap; the tall ones teach large letters and dense kanji.
BATCHES = (
    *((48, 320, 12), (64, 240, 12), (96, 224, 9), (128, 256, 6)),
    *((48, 192, 18), (64, 480, 6), (96, 352, 6), (128, 128, 9), (64, 192, 15)),
)
REUSE = 3  # a strip costs about as much to make as to learn from, so each is shown again in other colours
POOL = 4000  # strips of each shape kept for that
DETAIL = 3  # extra weight on strokes and gaps under 3 px, which cost little area but make the letter
FAR = 1.5  # and on the trace beyond their soft edge, which is rare but must not be missed
GENTLER = 0.15  # of the learning rate, for weights that are only being refined
REPORT = "loss {:.4f}, strokes' IoU {:.3f}, trace's IoU {:.3f}, verdict's loss {:.3f}"


class Batches(IterableDataset[Tensor]):
    """Endless (N, H, W, 5) uint8 batches of strips with their labels."""

    def __init__(self, backgrounds: Path, seed: int) -> None:
        self.backgrounds, self.seed = backgrounds, seed

    def __iter__(self) -> Iterator[Tensor]:
        cv2.setNumThreads(0)
        worker = torch.utils.data.get_worker_info()
        rng = np.random.default_rng([self.seed, distributed.get_rank(), worker.id if worker else 0])
        photos = load_backgrounds(self.backgrounds)
        pools = {(height, width): deque[np.ndarray](maxlen=POOL) for height, width, _ in BATCHES}
        while True:
            for height, width, count in BATCHES:
                pool = pools[height, width]
                batch = [make_strip((height, width), photos, rng) for _ in range(count // REUSE)]
                pool.extend(batch)
                while len(batch) < count:
                    strip = pool[rng.integers(len(pool))][..., [*rng.permutation(3), 3, 4]]
                    batch.append(strip[:, ::-1] if rng.random() < 0.15 else strip)
                yield torch.from_numpy(np.stack(batch))


class Muon(torch.optim.Optimizer):
    """Momentum, orthogonalised. torch.optim.Muon takes no convolutions, and needs fast bf16."""

    def __init__(self, kernels: Iterable[Tensor], lr: float) -> None:
        super().__init__(kernels, {"lr": lr})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        narrow = fastest_format() == "bfloat16"
        for group in self.param_groups:
            for kernel in group["params"]:
                momentum = self.state[kernel].setdefault("momentum", torch.zeros_like(kernel)).lerp_(kernel.grad, 0.08)
                update = kernel.grad.lerp(momentum, 0.92).flatten(1)
                update = (update / (update.norm() + 1e-7)).to(torch.bfloat16 if narrow else torch.float32)
                for _ in range(4):  # Newton-Schulz
                    gram = update @ update.T
                    update = 3.4445 * update + (2.0315 * gram @ gram - 4.775 * gram) @ update
                kernel.mul_(1 - 0.02 * group["lr"]).sub_(update.reshape(kernel.shape), alpha=group["lr"])


def emphasis(masks: Tensor) -> Tensor:
    """(N, H, W) uint8 masks to (N, 1, H, W) weights for the loss."""
    stacked, square = masks.flatten(0, 1).numpy(), np.ones((3, 3), np.uint8)
    thin, narrow = (cv2.morphologyEx(stacked, kind, square) / 255 for kind in (cv2.MORPH_TOPHAT, cv2.MORPH_BLACKHAT))
    return torch.from_numpy(1 + DETAIL * (thin + narrow)).float().reshape(masks.shape)[:, None]


def stroke_loss(logits: Tensor, truth: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
    """Cross-entropy plus a soft Dice loss, so that thin letters count as much as fat ones; and the mean IoU."""
    chance, pixels = logits.sigmoid(), (1, 2, 3)
    dice = (chance - truth).square().sum(pixels) / ((chance.square() + truth.square()).sum(pixels) + 200)
    found, true = logits > 0, truth > 0.5
    overlap = ((found & true).sum(pixels) + 1) / ((found | true).sum(pixels) + 1)
    return F.binary_cross_entropy_with_logits(logits, truth, weights) + dice.mean(), overlap.mean()


def train(options: argparse.Namespace) -> None:
    distributed.init_process_group()
    device = torch.device(f"cuda:{os.environ['LOCAL_RANK']}" if torch.cuda.is_available() else "cpu")
    torch.manual_seed(options.seed)
    network = MaskNet().to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    if options.start_from:
        network.load_state_dict(load_weights(options.start_from), strict=False)
    kernels = [p for p in network.parameters() if p.ndim > 1 and min(p.shape[:2]) > 4]
    others = [p for p in network.parameters() if not any(p is kernel for kernel in kernels)]
    optimisers = [Muon(kernels, 0.012), torch.optim.AdamW(others, 3e-3, betas=(0.9, 0.98), weight_decay=0.01)]
    parts, first = [network, *optimisers], 0
    if options.checkpoint.exists():
        first, *states = torch.load(options.checkpoint, map_location=device)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    batches = DataLoader(Batches(options.backgrounds, options.seed + first), None, num_workers=options.workers)
    shared = DistributedDataParallel(network)
    scores, started, peak = [], time.perf_counter(), GENTLER if options.start_from else 1
    for step, batch in zip(range(first + 1, options.steps + 1), batches, strict=False):
        rate = peak * min(step / 100, 1, 0.02 + (1 - step / options.steps) / 0.6)
        planes = batch.to(device).permute(0, 3, 1, 2) / 255
        with torch.autocast(device.type, torch.bfloat16, enabled=fastest_format() == "bfloat16"):
            answers, verdicts = shared(planes[:, :3])
        first_strokes, strokes, trace = answers.float().chunk(3, 1)
        truth = planes[:, 3:4], emphasis(batch[..., 3].contiguous()).to(device)
        (first_loss, _), (loss, overlap) = (stroke_loss(answer, *truth) for answer in (first_strokes, strokes))
        far_from_strokes = planes[:, 4:] * (1 - F.max_pool2d(planes[:, 3:4], 5, 1, 2))
        trace_loss, trace_overlap = stroke_loss(trace, planes[:, 4:], 1 + FAR * far_from_strokes)
        is_text = (planes[:, 3].amax((1, 2)) > 0.5).float()
        inked = (strokes.amax((1, 2, 3)) > 0).float()  # no other strip is ever asked about
        verdict_loss = F.binary_cross_entropy_with_logits(verdicts.float(), is_text, inked)
        network.zero_grad()
        (loss + 0.3 * first_loss + 0.7 * trace_loss + 0.08 * verdict_loss).backward()
        for optimiser in optimisers:
            optimiser.param_groups[0]["lr"] = optimiser.defaults["lr"] * rate
            optimiser.step()
        scores.append(torch.stack([loss.detach(), overlap, trace_overlap, verdict_loss.detach()]))
        if distributed.get_rank() == 0 and (step % 100 == 0 or step == options.steps):
            means = REPORT.format(*torch.stack(scores).mean(0))
            print(f"{step}: {means}, {time.perf_counter() - started:.0f} s")
            scores.clear()
            unfinished = options.checkpoint.with_suffix(".part")
            torch.save([step, *(part.state_dict() for part in parts)], unfinished)
            unfinished.replace(options.checkpoint)
    if distributed.get_rank() == 0:
        save_network(network, options.output)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("backgrounds", type=Path, help="a folder of JPEG photos without text")
    parser.add_argument("--steps", type=int, default=73000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--start-from", type=Path, help="weights to train further")
    parser.add_argument("--workers", type=int, default=0, help="extra processes that make strips, for a GPU")
    parser.add_argument("--checkpoint", type=Path, default=Path("masknet.checkpoint"))
    parser.add_argument("--output", type=Path, default=Path("masknet.onnx"))
    train(parser.parse_args())


if __name__ == "__main__":
    main()
