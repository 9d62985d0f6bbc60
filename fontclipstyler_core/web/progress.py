"""The progress bar and the loss curve under the picture."""

import html
from collections.abc import Sequence

import numpy as np

from fontclipstyler_core.web.jobs import Report


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds))} s"
    return f"{round(seconds / 60)} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def reported(report: Report) -> str:
    if report.made is None:
        left = duration(report.seconds / len(report.losses) * (report.steps - report.step))
        words = f"Step {report.step} of {report.steps}, about {left} left"
    else:
        words = (
            f"Done in {duration(report.seconds)}" if report.step == report.steps else f"Stopped at step {report.step}"
        )
    return progress(words, report.losses if report.steps > 1 else (), report.steps - report.step + len(report.losses))


def progress(words: str, losses: Sequence[float] = (), steps: int = 1) -> str:
    """HTML for a status line and, once there are losses, a bar and their curve."""
    status = f'<p role="status">{html.escape(words)}</p>'
    if not losses:
        return status
    heights = 2 + 36 * (max(losses) - np.array(losses)) / (np.ptp(losses) or 1)
    points = " ".join(f"{100 * k / max(steps - 1, 1):.2f},{height:.1f}" for k, height in enumerate(heights))
    return (
        f'<div>{status}<progress value="{len(losses)}" max="{steps}"></progress></div>'
        '<figure><svg viewBox="0 0 100 40" preserveAspectRatio="none" role="img" aria-label="Loss curve">'
        f'<polyline points="{points}"/></svg><figcaption>Loss {losses[-1]:.4g}</figcaption></figure>'
    )
