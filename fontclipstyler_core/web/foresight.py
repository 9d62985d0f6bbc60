"""Show what a prompt would start from while it is being typed. That takes no turn in the queue, and no GPU."""

import threading
from functools import lru_cache

from fontclipstyler_core.document import display
from fontclipstyler_core.errors import UserError
from fontclipstyler_core.models import hub
from fontclipstyler_core.styling.prompts.wording import check_prompt
from fontclipstyler_core.web import warming

PATIENCE = 2  # seconds: on a busy server, a later keystroke will have asked again by then
_one_at_a_time = threading.Lock()


def picture(prompt: str) -> bytes:
    """A few letters in the look, or nothing if that would take a download or a wait."""
    if not hub.CLIP.is_cached() or not _one_at_a_time.acquire(timeout=PATIENCE):
        return b""
    try:
        return _picture(prompt) if warming.is_ready_for(prompt) else b""
    except UserError:  # Start will say what is wrong with it
        return b""
    finally:
        _one_at_a_time.release()


@lru_cache(maxsize=64)
def _picture(prompt: str) -> bytes:
    from fontclipstyler_core.styling.prompts.chooser import foresee_style  # which imports torch

    return display.encoded(display.swatch(foresee_style(check_prompt(prompt)), "Abc", display.FORESEEN))
