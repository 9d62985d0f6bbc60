"""The ONNX Runtime session of each small model, made once and shared by all threads."""

import threading
from pathlib import Path

import onnxruntime
from cachetools import cached


@cached({}, condition=threading.Condition())
def session(path: Path, threads: int = 0) -> onnxruntime.InferenceSession:
    """With no number of threads, it takes every core."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # no two inputs have the same size
    options.log_severity_level = 3
    options.add_session_config_entry("session.force_spinning_stop", "1")  # or it keeps a core from whatever comes next
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
