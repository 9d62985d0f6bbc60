"""Work on several things at once. NumPy, OpenCV and ONNX Runtime let other threads run."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from threadpoolctl import ThreadpoolController

MAX_THREADS = 4
_libraries = cache(ThreadpoolController)


def side_by_side[Item, Value](
    work: Callable[[Item], Value], items: Iterable[Item], most: int = MAX_THREADS
) -> list[Value]:
    # NumPy's own threads would spin on the cores that ours need.
    with _libraries().limit(limits=1, user_api="blas"), ThreadPoolExecutor(min(os.cpu_count() or 1, most)) as threads:
        return list(threads.map(work, items))
