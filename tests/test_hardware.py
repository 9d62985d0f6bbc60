import re
import threading
from contextlib import contextmanager

import pytest
import torch
from torch.overrides import TorchFunctionMode

from fontclipstyler_core import UserError, find_lettering, open_font, stylize, transfer_font
from fontclipstyler_core.models import hardware, hub
from fontclipstyler_core.settings import DEVICE_VARIABLE


def test_the_device_can_be_chosen_and_a_missing_one_is_refused(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    choose = hardware.device.__wrapped__
    assert choose().type == "cuda"
    monkeypatch.setenv(DEVICE_VARIABLE, "CPU")
    assert choose().type == "cpu"
    monkeypatch.setenv(DEVICE_VARIABLE, "cuda:99")
    with pytest.raises(UserError, match="no device named cuda:99"):
        choose()


def test_on_mps_a_second_thread_waits(monkeypatch):
    monkeypatch.setattr(hardware, "device", lambda: torch.device("mps"))
    order = []

    def second():
        with hardware.exclusive():
            order.append("second")

    with hardware.exclusive():
        (thread := threading.Thread(target=second)).start()
        thread.join(0.05)
        order.append("first")
    thread.join()
    assert order == ["first", "second"]


def test_every_network_runs_with_the_device_held(sign, monkeypatch):
    depth, held = [0], []

    @contextmanager
    def counting():
        depth[0] += 1
        yield
        depth[0] -= 1

    class Watch(TorchFunctionMode):
        def __torch_function__(self, function, types, arguments=(), options=None):
            if function.__name__ in ("conv2d", "linear", "backward"):
                held.append(depth[0] > 0)
            return function(*arguments, **options or {})

    monkeypatch.setattr(hardware, "exclusive", counting)
    with Watch():
        lettering = find_lettering(sign.photo)
        for method in ("fast", "paper"):
            for frame in stylize(sign.photo, lettering, "moss", method=method, quality="draft", steps=1):
                assert frame.preview(64) and not depth[0]
        for made in transfer_font(open_font("Lobster"), "あ", method="nst", steps=1):
            assert made.picture
    assert len(held) > 100 and all(held)


@pytest.mark.parametrize("model", [hub.CLIP, hub.MULTILINGUAL, hub.VGG["vgg16"]])
def test_a_model_comes_from_one_commit(model):
    assert re.fullmatch("[0-9a-f]{40}", model.revision) and model.revision in model.fetch().parts
