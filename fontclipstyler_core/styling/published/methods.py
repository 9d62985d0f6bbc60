"""The two published methods: one network over the whole picture, and two sets of losses."""

from dataclasses import replace

import torch
import torch.nn.functional as F
from open_clip import OPENAI_IMAGENET_TEMPLATES
from torch import Tensor
from torchvision.transforms.v2.functional import perspective

from fontclipstyler_core.imaging.filters import distance_from, resize
from fontclipstyler_core.imaging.photo import Photo
from fontclipstyler_core.lettering.lines import Lettering
from fontclipstyler_core.models import hardware
from fontclipstyler_core.models.clip import NATIVE_SIZE, image_encoder
from fontclipstyler_core.models.vgg import vgg_features
from fontclipstyler_core.settings import ClipstylerSettings, FastSettings, PaperSettings, PublishedSettings
from fontclipstyler_core.styling.prompts.targets import embed_prompt
from fontclipstyler_core.styling.published import losses
from fontclipstyler_core.styling.published.networks import EncoderDecoder

SOURCE_TEXT = "a Photo"
TEMPLATES = tuple(template("{}") for template in OPENAI_IMAGENET_TEMPLATES)
SAMPLE = 32  # patches that stand for the background, and as many for the text
CANDIDATES = 512  # random patches, from which those are chosen by the mask


class Published:
    """All that the two have in common. The picture is the network's own: nothing is composited."""

    def __init__(self, photo: Photo, prompt: str, settings: PublishedSettings, seed: int) -> None:
        self.photo, self.shared, self.steps = photo, settings, settings.steps
        self.generator = torch.Generator().manual_seed(seed)
        self.network = EncoderDecoder(self.generator).to(hardware.device())
        self.optimiser = torch.optim.Adam(self.network.parameters(), settings.learning_rate)
        self.vgg = vgg_features(settings.vgg)
        self.clip = image_encoder("float32" if settings.exact_clip else hardware.fastest_format())
        self.clip_size = NATIVE_SIZE if settings.exact_clip else FastSettings.view
        square = torch.from_numpy(resize(photo.seen, (settings.size, settings.size)))
        self.content = square.permute(2, 0, 1)[None].contiguous().to(hardware.device()) / 255
        self.source = self.embed(self.content)
        style_text, source_text = (F.normalize(embed_prompt(text, TEMPLATES), dim=0) for text in (prompt, SOURCE_TEXT))
        self.text_direction = (style_text - source_text).to(hardware.device())

    def output(self) -> Tensor:
        return self.network(self.content)

    def rate(self, step: int) -> float:
        return 0.5 ** (step // self.shared.halve_every)

    def picture(self, output: Tensor, size: tuple[int, int]) -> Photo:
        with hardware.exclusive():
            square = (output[0].permute(1, 2, 0) * 255).round().byte().contiguous().cpu().numpy()
        alpha = None if self.photo.alpha is None else resize(self.photo.alpha, size)
        return replace(self.photo, pixels=resize(self.photo.from_srgb(square), size), alpha=alpha)

    def embed(self, pictures: Tensor) -> Tensor:
        return self.clip(F.interpolate(pictures, self.clip_size, mode="bilinear"))

    def random_corners(self, count: int) -> Tensor:
        """(count, 2): the top and left of random patches."""
        return torch.randint(self.shared.size - self.shared.patch_size + 1, (count, 2), generator=self.generator)

    def cut(self, picture: Tensor, corners: Tensor) -> Tensor:
        side = self.shared.patch_size
        return torch.cat([picture[..., top : top + side, left : left + side] for top, left in corners.tolist()])

    def style_losses(self, patches: Tensor) -> Tensor:
        """(N,): the directional loss of each patch, seen in a random perspective."""
        square = torch.tensor([[0, 0], [1, 0], [1, 1], [0, 1]])
        pulls = torch.rand(len(patches), 4, 2, generator=self.generator) * (0.5 - square) * self.shared.perspective
        starts, ends = (square * self.shared.patch_size).tolist(), ((square + pulls) * self.shared.patch_size).tolist()
        flat = patches.to(hardware.drawing_device())
        warped = torch.stack([perspective(patch, starts, end) for patch, end in zip(flat, ends, strict=True)])
        return losses.directional_losses(self.embed(warped.to(patches.device)), self.source, self.text_direction)


class Clipstyler(Published):
    def __init__(self, photo: Photo, prompt: str, settings: ClipstylerSettings, seed: int) -> None:
        super().__init__(photo, prompt, settings, seed)
        self.settings, self.content_features = settings, self.vgg(self.content)

    def loss(self, output: Tensor, step: int) -> Tensor:
        """Eq. 1."""
        settings = self.settings
        whole = losses.directional_losses(self.embed(output), self.source, self.text_direction).mean()
        patches = self.style_losses(self.cut(output, self.random_corners(settings.patches)))
        return (
            settings.direction_weight * whole
            + settings.patch_weight * losses.patch_loss(patches, settings.patch_floor)
            + settings.content_weight * losses.feature_loss(self.vgg(output), self.content_features)
            + settings.tv_weight * losses.total_variation(output)
        )


class Paper(Published):
    def __init__(self, photo: Photo, lettering: Lettering, prompt: str, settings: PaperSettings, seed: int) -> None:
        super().__init__(photo, prompt, settings, seed)
        self.settings = settings
        shrunk = resize(lettering.mask, (settings.size, settings.size))
        strokes = shrunk >= shrunk.max() / 2  # thin strokes fade when a large photo is shrunk
        pixels = distance_from(strokes)
        self.distance = torch.from_numpy(pixels / (settings.size * settings.distance_unit)).to(hardware.device())
        corners = self.random_corners(CANDIDATES)
        text = self.cut(torch.from_numpy(strokes)[None], corners).sum((1, 2))
        self.background = self.embed(self.cut(self.content, corners[text.argsort(stable=True)[:SAMPLE]]))
        if settings.text_threshold is not None:
            self.threshold = settings.text_threshold
        else:
            # No one τ suits both a plain wall and a street, so it is set halfway between this photo's two kinds.
            lettered = self.embed(self.cut(self.content, corners[text >= text.max() / 4][:SAMPLE]))
            middles = [
                losses.background_distances(kind, self.background).median() for kind in (self.background, lettered)
            ]
            self.threshold = float(sum(middles)) / 2

    def sort(self, picture: Tensor, corners: Tensor) -> Tensor:
        """(N,) bool: which of these patches CLIP takes for text."""
        embeddings = self.embed(self.cut(picture.detach(), corners))
        return losses.background_distances(embeddings, self.background).cpu() >= self.threshold

    def loss(self, output: Tensor, step: int) -> Tensor:
        """Eq. 8."""
        settings, corners = self.settings, self.random_corners(self.settings.patches)
        text = self.sort(output, corners)
        total = settings.distance_weight * losses.distance_loss(output, self.content, self.distance)
        total = total + settings.tv_weight * losses.total_variation(output)
        if settings.patch_weight and text.any():
            total = total + settings.patch_weight * self.style_losses(self.cut(output, corners[text])).mean()
        if settings.recon_weight and not text.all():
            styled, original = (self.vgg(self.cut(picture, corners[~text])) for picture in (output, self.content))
            total = total + settings.recon_weight * losses.feature_loss(styled, original)
        return total
