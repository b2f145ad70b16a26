"""ONNX files."""

from pathlib import Path
from typing import Any

import numpy as np
import torch

from suffice.errors import ModelError
from suffice.models.source import Source

_TYPES = {"tensor(float)": np.float32, "tensor(float16)": np.float16, "tensor(double)": np.float64}


def from_file(file: Path, device: torch.device) -> Source:
    """The graph declares its layout and often its size, but never its normalisation."""
    import onnxruntime

    settings = onnxruntime.SessionOptions()
    settings.intra_op_num_threads = torch.get_num_threads()
    # Spinning threads would compete with torch's, which build the next batch.
    settings.add_session_config_entry("session.force_spinning_stop", "1")
    providers: list[Any] = ["CPUExecutionProvider"]
    if device.type == "cuda" and "CUDAExecutionProvider" in onnxruntime.get_available_providers():
        providers.insert(0, ("CUDAExecutionProvider", {"device_id": device.index, "use_tf32": 0}))
    session = onnxruntime.InferenceSession(file, settings, providers)
    entry, *others = session.get_inputs()
    shape = [side if isinstance(side, int) and side > 0 else None for side in entry.shape]
    # Where the channels' axis is free too, as Optimum exports it, torch's layout is tried.
    layouts = [axis for sizes in ((1, 3), (None,)) for axis in (1, 3) if len(shape) == 4 and shape[axis] in sizes]
    if others or not layouts or entry.type not in _TYPES:
        raise ModelError(
            f"{file} takes {entry.type} {entry.shape}{' and more' if others else ''}, not one float batch of images "
            "with 1 or 3 channels. Wrap it as file.py:function."
        )
    channels_last, fixed_batch = layouts[0] == 3, shape[0]
    names = [output.name for output in session.get_outputs()]

    def network(inputs: torch.Tensor) -> dict[str, Any]:
        array = (inputs.permute(0, 2, 3, 1) if channels_last else inputs).numpy(force=True).astype(_TYPES[entry.type])
        step = fixed_batch or len(array)
        padded = array.take(range(len(array) + -len(array) % step), 0, mode="clip")
        answers = [session.run(names, {entry.name: part}) for part in np.split(padded, len(padded) // step)]
        return {
            name: np.concatenate([np.atleast_1d(a[i]) for a in answers])[: len(array)] for i, name in enumerate(names)
        }

    declared: dict[str, Any] = {"channels": "grey"} if shape[layouts[0]] == 1 else {}
    if all(size := tuple(shape[1:3] if channels_last else shape[2:])):
        declared["size"] = size
    return Source(file.name, network, declared, file=file)
