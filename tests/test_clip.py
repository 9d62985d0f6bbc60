"""Our way of running CLIP, against open_clip's own."""

import open_clip
import pytest
import torch
import torch.nn.functional as F
from skimage import data
from torchvision.transforms.functional import normalize

from fontclipstyler_core.models import clip, hardware, hub


@pytest.fixture(scope="module")
def stock():
    model = open_clip.create_model("ViT-B-32-quickgelu", str(hub.CLIP.fetch()), device=hardware.device())
    return model.eval().requires_grad_(False)


def cat(side):
    return (
        torch.from_numpy(data.chelsea()[40 : 40 + side, 100 : 100 + side]).permute(2, 0, 1)[None].to(hardware.device())
        / 255
    )


def test_pictures_embed_as_in_open_clip(stock):
    expected = stock.encode_image(
        normalize(cat(224), open_clip.OPENAI_DATASET_MEAN, open_clip.OPENAI_DATASET_STD), True
    )
    assert torch.allclose(clip.image_encoder("float32")(cat(224)), expected, atol=1e-3)


def test_sentences_embed_as_in_open_clip(stock):
    sentences = ["fire", "letters made of molten gold, dripping", "A Café’s 3D neon-sign & 金!"]
    expected = stock.encode_text(open_clip.tokenize(sentences).to(hardware.device()), True).cpu()
    assert torch.allclose(clip.embed_sentences(sentences), expected, atol=1e-4)


@pytest.mark.parametrize("number_format", sorted({"bfloat16", hardware.fastest_format()}))
def test_narrow_numbers_give_nearly_the_same_embedding_and_gradient(number_format):
    picture, aim, results = cat(128).requires_grad_(), clip.embed_sentences(["fire"])[0], []
    for encoder in (clip.image_encoder("float32"), clip.ImageEncoder(number_format)):
        embedding = encoder(picture)[0]
        results.append((embedding, torch.autograd.grad(embedding @ aim, picture)[0].flatten()))
    assert results[0][0] @ results[1][0] > 0.97
    assert F.cosine_similarity(results[0][1], results[1][1], 0) > 0.65
