"""MaskNet's layers: a small U-Net that labels a strip of text. The product runs it from its ONNX export."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fontclipstyler_core.models.masknet import STRIDE

WIDTHS = (32, 48, 96, 144)  # channels at 1/2, 1/4, 1/8 and 1/16 of the strip's size
DECODER_DEPTHS = (2, 2, 1)  # coarsest first
CONTEXT = (7, 11)  # rows and columns at the coarsest level: about four letters
HEADS = 4
TRACE_WIDTH = 16
LEVELS_OF_DOUBT = (1, 2, 3, 4.5)  # logits
SURROUNDINGS = 3  # cells of half the stride, over which the light is taken to be even
INK_REACH = (3, 9)  # in the same cells: the ink's colour is judged over a stroke, and over a few letters
SHADES = 20  # to each axis of the colour space in which a line's palette is counted
OPPONENTS = ((0.33, 0.34, 0.33), (0.5, -0.5, 0.0), (0.25, 0.25, -0.5))  # those axes, from red, green and blue


def convolution(inputs: int, outputs: int, kernel: int = 3, stride: int = 1) -> nn.Sequential:
    layer = nn.Conv2d(inputs, outputs, kernel, stride, (kernel - 1) // 2, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def contrasts(strips: Tensor) -> Tensor:
    """(N, 6, H, W): each pixel against the whole strip, and against its surroundings, which shade leaves the same."""
    overall = strips - strips.mean((2, 3), keepdim=True)
    overall = overall / (overall.square().mean((1, 2, 3), keepdim=True).sqrt() + 0.02)
    exposure = (strips + 0.04).log()
    cells = F.avg_pool2d(exposure, STRIDE // 2)
    around = F.avg_pool2d(cells, SURROUNDINGS, 1, SURROUNDINGS // 2, count_include_pad=False)
    local = exposure - F.interpolate(around, scale_factor=STRIDE // 2, mode="bilinear")
    return torch.cat([overall, 2.5 * local], 1).contiguous(memory_format=torch.channels_last)


def likeness_to_ink(strips: Tensor, logits: Tensor) -> Tensor:
    """(N, 6, H, W): a first answer, and how each pixel's colour compares with the ink and ground that it names."""

    def local_mean(weighted: Tensor, reach: int) -> Tensor:
        sums = F.avg_pool2d(weighted, reach, 1, reach // 2)
        return F.interpolate(sums[:, :3] / sums[:, 3:], scale_factor=STRIDE // 2, mode="bilinear")

    tones, chance = strips.add(0.01).sqrt(), logits.sigmoid()
    planes = torch.cat([tones, torch.ones_like(chance)], 1)
    inked, bare = (F.avg_pool2d(planes * (weight**3 + 1e-4), STRIDE // 2) for weight in (chance, 1 - chance))
    near, far = (tones - local_mean(inked, reach) for reach in INK_REACH)
    ground = tones - local_mean(bare, INK_REACH[0])
    hue = far - far.mean(1, keepdim=True)
    distances = [difference.square().sum(1, keepdim=True).add(1e-4).sqrt() for difference in (near, far, hue, ground)]
    side = (distances[3] - distances[0]) / (distances[3] + distances[0])
    features = [logits.clamp(-6, 6) / 3, 2 * side, *(0.6 * distance.log() + 1.2 for distance in distances)]
    return torch.cat(features, 1)


def likeness_to_palette(strips: Tensor, logits: Tensor) -> Tensor:
    """(N, 3, H, W): how common each pixel's colour is in the whole line's ink, and in its ground, and the odds."""
    tones = strips.new_tensor(OPPONENTS) @ strips.add(0.01).sqrt().flatten(2)
    chance = logits.sigmoid().flatten(2)
    weights = torch.cat([chance, 1 - chance], 1) ** 3 + 1e-4
    totals = weights.sum(2, keepdim=True)
    evenly = (weights / totals).mean(1, keepdim=True)
    tones = tones - (tones * evenly).sum(2, keepdim=True)
    spread = (tones.square() * evenly).sum(2, keepdim=True).sqrt() + 0.012
    a, b, c = ((tones / spread / 5.5 + 0.5) * SHADES).clamp(0, SHADES - 1).long().chunk(3, 1)
    cells = ((a * SHADES + b) * SHADES + c).expand_as(weights)
    counts = weights.new_zeros(len(strips), 2, SHADES**3).scatter_add_(2, cells, weights)
    steps = torch.arange(SHADES, device=strips.device)
    smoothing = (-0.8 * (steps - steps[:, None]).square().clamp(max=25)).exp()
    for _ in range(3):
        counts = (smoothing @ counts.unflatten(2, (-1, SHADES)).mT).flatten(2)  # each turn brings up the next axis
    counts = counts.gather(2, cells)
    shares, amounts = (counts / totals + 1e-3).log(), (counts + 1).log()
    odds = amounts[:, :1] - amounts[:, 1:]
    return torch.cat([0.5 * shares + 1.8, 0.3 * odds], 1).unflatten(2, strips.shape[2:])


def impressions(strokes: Tensor, *levels: Tensor) -> Tensor:
    """(N, C): the mean features under the strokes that were found, how sure those are, and their amount."""
    ink, peaks = (2 * strokes).sigmoid(), F.max_pool2d(strokes, 3, 1, 1)  # or thin strokes would seem unsure
    total = ink.sum((2, 3)) + 20
    sure = [(ink * (2 * (peaks - level)).sigmoid()).sum((2, 3)) / total for level in LEVELS_OF_DOUBT]
    eighths = F.avg_pool2d(ink, STRIDE // 2)
    weights = F.avg_pool2d(eighths, 2) * STRIDE**2, eighths * (STRIDE // 2) ** 2
    means = [(level * weight).sum((2, 3)) / total for level, weight in zip(levels, weights, strict=True)]
    return torch.cat([*means, *sure, (total / ink.shape[2] ** 2).log()], 1)


def head(width: int = WIDTHS[0]) -> nn.Sequential:
    return nn.Sequential(nn.Conv2d(width, 4, 3, padding=1), nn.PixelShuffle(2))


def advised(features: Tensor, advice: Tensor) -> Tensor:
    """A level of half the size says what to add to these features, and which of them to believe."""
    offset, gain = F.interpolate(advice, scale_factor=2).chunk(2, 1)
    return torch.addcmul(offset, features, gain)


class Residual(nn.Sequential):
    def forward(self, features: Tensor) -> Tensor:
        return features + super().forward(features)


class Comparison(nn.Module):
    """Attention across the strip. A logo is told from a letter by how unlike the rest of the line it is."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.roles = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.answer = nn.Linear(width, width)
        self.thought = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width)
        )

    def forward(self, features: Tensor) -> Tensor:
        cells = features.flatten(2).mT
        query, key, value = self.roles(cells).unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        cells = cells + self.answer(F.scaled_dot_product_attention(query, key, value).transpose(1, 2).flatten(2))
        return (cells + self.thought(cells)).mT.unflatten(2, features.shape[2:])


class MaskNet(nn.Module):
    """Strips (N, 3, H, W) in [0, 1] to logits.

    They are (N, 3, H, W) for a first guess at the strokes, the strokes, and their trace; and (N,) for being text.

    No layer works at full size, where a CPU is slowest: the last one writes four pixels at a time.
    """

    def __init__(self) -> None:
        super().__init__()
        finer, coarser, deepest = WIDTHS[:-1], WIDTHS[1:], WIDTHS[-1]
        self.encoder = nn.ModuleList(
            nn.Sequential(convolution(inputs, width, 4 if inputs == 6 else 3, 2), Residual(convolution(width, width)))
            for inputs, width in zip((6, *finer), WIDTHS, strict=True)
        )
        self.context = nn.Sequential(nn.Conv2d(deepest, deepest, 1), nn.ReLU(), nn.Conv2d(deepest, deepest, 1))
        self.middle = nn.Sequential(*(Residual(convolution(deepest, deepest)) for _ in range(2)))
        self.comparison = nn.Sequential(Comparison(deepest), Residual(convolution(deepest, deepest)))
        self.advice = nn.ModuleList(nn.Conv2d(a, 2 * b, 1) for a, b in zip(coarser[::-1], finer[::-1], strict=True))
        self.decoder = nn.ModuleList(
            nn.Sequential(*(Residual(convolution(width, width)) for _ in range(depth)))
            for width, depth in zip(finer[::-1], DECODER_DEPTHS, strict=True)
        )
        self.head = head()
        self.colours = convolution(9, WIDTHS[0], 4, 2)
        self.shapes = convolution(WIDTHS[0], WIDTHS[1], 3, 2)
        self.afterthought = nn.Sequential(
            Residual(convolution(WIDTHS[1], WIDTHS[1])), nn.Conv2d(WIDTHS[1], 2 * WIDTHS[0], 1)
        )
        self.correction = nn.Sequential(convolution(WIDTHS[0], WIDTHS[0]), head())
        self.surroundings = nn.Sequential(
            convolution(WIDTHS[2], WIDTHS[1]), nn.Upsample(scale_factor=2, mode="bilinear")
        )
        self.effects = nn.Sequential(
            Residual(convolution(WIDTHS[1], WIDTHS[1])), nn.Conv2d(WIDTHS[1], 2 * TRACE_WIDTH, 1)
        )
        self.edges = nn.Conv2d(2 * WIDTHS[0], TRACE_WIDTH, 1)
        self.trace = nn.Sequential(nn.ReLU(), convolution(TRACE_WIDTH, TRACE_WIDTH), head(TRACE_WIDTH))
        self.verdict = nn.Linear(deepest + WIDTHS[2] + len(LEVELS_OF_DOUBT) + 1, 1)

    def forward(self, strips: Tensor) -> tuple[Tensor, Tensor]:
        strips = strips.contiguous()  # colour is worked out a plane at a time
        features, skips = contrasts(strips), []
        for stage in self.encoder:
            features = stage(features)
            skips.append(features)
        # Which colour is ink and which is ground shows only over several letters.
        nearby = F.avg_pool2d(features, CONTEXT, 1, (CONTEXT[0] // 2, CONTEXT[1] // 2), count_include_pad=False)
        levels = [self.comparison(self.middle(features + self.context(nearby)))]
        for advise, stage, skip in zip(self.advice, self.decoder, skips[-2::-1], strict=True):
            levels.append(stage(advised(skip, advise(levels[-1]))))
        sixteenth, eighth, quarter, features = levels
        first = self.head(features)
        # Convolutions are poor at asking "is this the colour of the other strokes?", so that is worked out for them.
        with torch.autocast(strips.device.type, enabled=False):
            guess = first.detach().float()
            likeness = torch.cat([likeness_to_ink(strips, guess), likeness_to_palette(strips, guess)], 1)
        features = features + self.colours(likeness.contiguous(memory_format=torch.channels_last))
        quarter = self.shapes(features) + quarter
        features = advised(features, self.afterthought(quarter))
        edges = self.edges(torch.cat([features, skips[0]], 1))
        trace = self.trace(advised(edges, self.effects(quarter + self.surroundings(eighth))))
        strokes = first + self.correction(features)
        verdict = self.verdict(impressions(strokes.detach().float(), sixteenth, eighth))
        return torch.cat([first, strokes, trace], 1), verdict[:, 0]
