"""transformers image classifiers."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from PIL import Image

from suffice.errors import ModelError
from suffice.models.preprocessing import Preprocessing
from suffice.models.source import Source
from suffice.records.model_options import ModelOptions, Outputs

_ONE_LEVEL = 1.01 / 255


def from_folder(name: str, folder: Path, options: ModelOptions) -> Source:
    from transformers import AutoImageProcessor, AutoModelForImageClassification
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    trust = {"trust_remote_code": options.trust_remote_code}
    module, loading = AutoModelForImageClassification.from_pretrained(
        folder, dtype=torch.float32, output_loading_info=True, **trust
    )
    if loading["missing_keys"]:
        raise ModelError(f"{name} is not a trained classifier: it has no weights for {min(loading['missing_keys'])}.")
    if module.config.problem_type == "regression" and options.outputs is None:
        raise ModelError(f"{name} is a regression model. If its outputs are class scores, say so with --outputs.")
    described = any((folder / file).is_file() for file in ("preprocessor_config.json", "processor_config.json"))
    processor = AutoImageProcessor.from_pretrained(folder, **trust) if described else None
    preprocessing = _preprocessing(processor) if processor else {}
    return Source(name, module, preprocessing, labels_of(module), outputs_of(module))


def labels_of(module: Any) -> list[str]:
    return [module.config.id2label[index] for index in range(module.config.num_labels)]


def outputs_of(module: Any) -> Outputs:
    return "multi-label" if module.config.problem_type == "multi_label_classification" else "logits"


def _preprocessing(processor: Any) -> dict[str, Any]:
    """Processors differ in what their settings mean, so this is measured: the reading that reproduces its output.

    Nothing is declared for a processor that no reading reproduces, which makes the user state the preprocessing.
    """

    def process(photo: Any) -> torch.Tensor:
        pixels: torch.Tensor = processor(Image.fromarray(photo), return_tensors="pt")["pixel_values"].float()
        return pixels

    colours = ((0, 0, 0), (255, 255, 255), (255, 0, 0))
    black, white, red = (process(np.full((64, 64, 3), colour, np.uint8))[0].double().mean((1, 2)) for colour in colours)
    flipped = bool(red[2] - black[2] > red[0] - black[0])
    order = [2, 1, 0] if flipped else [0, 1, 2]
    photo = np.random.default_rng(0).integers(0, 256, (307, 412, 3), dtype=np.uint8)
    wanted = process(photo)
    common = {
        "size": tuple(wanted.shape[2:]),
        "mean": tuple((-black / (white - black))[order].round(decimals=6).tolist()),
        "std": tuple((1 / (white - black))[order].round(decimals=6).tolist()),
        "channels": "bgr" if flipped else "rgb",
        "interpolation": _filter_name(getattr(processor, "resample", "bilinear")),
        "like_transformers": True,
    }
    for geometry in _geometries(processor, common["size"]):
        reading = Preprocessing(**common, **geometry)  # type: ignore[arg-type]
        ours = reading.normalise(torch.from_numpy(reading.fit(photo)).permute(2, 0, 1)[None])
        if (ours - wanted).abs().max() * min(reading.std) <= _ONE_LEVEL:
            return common | geometry
    return {}


def _filter_name(resample: Any) -> str:
    return (
        Image.Resampling(resample).name if isinstance(resample, int) else getattr(resample, "name", resample)
    ).lower()


def _geometries(processor: Any, size: Any) -> Iterator[dict[str, Any]]:
    stated = processor.size
    box = (stated.get("height"), stated.get("width")) if stated.get("height") else (stated.get("shortest_edge"),) * 2
    for sides in (box, size) if all(box) else (size,):
        for share in (1, getattr(processor, "crop_pct", None) or 224 / 256):
            for resize in ("squash", "crop"):
                yield {"resize": resize, "resize_to": tuple(int(side / share) for side in sides)}
