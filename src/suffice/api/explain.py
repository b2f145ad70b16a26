"""Explaining one image."""

from dataclasses import replace
from typing import Any

from suffice.api.arguments import as_model, require_known, require_unused
from suffice.data.load import load_sample
from suffice.data.sample import Sample
from suffice.errors import InputError
from suffice.local.batching import run_together
from suffice.local.calibration import calibrate
from suffice.local.explain import explaining
from suffice.local.explanation import Explanation
from suffice.masking.view import frame
from suffice.models.engines import Runner
from suffice.models.load import ModelSource
from suffice.models.model import Model
from suffice.records.data_options import DataOptions
from suffice.records.mask_options import MaskOptions
from suffice.records.model_options import EngineOptions, ModelOptions
from suffice.records.option import changed, take
from suffice.records.settings import NECESSARY_FOR_ONE_IMAGE, Settings


def explain(
    model: Model | ModelSource, image: Any, mask: Any = None, *, target: str | int | None = None, **options: Any
) -> Explanation:
    """Find the minimal sets of concepts that keep the model's score for one image.

    `image` is a sample of a data set, or a photo (a path, array, PIL image or tensor) with its `mask`. A photo with no
    mask gets one from a segmenter. `target` is the class to explain, by default the predicted one. The options are the
    fields of `Settings`, `EngineOptions`, `MaskOptions`, `ModelOptions` and `DataOptions`.

    >>> print(explain(load_model("timm/resnet18.a1_in1k"), "room.jpg", "room.png", names="concepts.txt"))
    """
    settings, engine, masks = take(Settings, options), take(EngineOptions, options), take(MaskOptions, options)
    model_options, data_options = take(ModelOptions, options), take(DataOptions, options)
    require_known(options, "explain")
    if settings.necessary is None:
        settings = replace(settings, necessary=NECESSARY_FOR_ONE_IMAGE)
    if mask is not None and (isinstance(image, Sample) or changed(masks)):
        raise InputError("Give one source of concepts: a mask, a sample's own mask, a segmenter or examples.")
    if isinstance(image, Sample):
        require_unused(data_options, "load_dataset")
    sample = image if isinstance(image, Sample) else load_sample(image, mask, **changed(data_options))
    model = as_model(model, model_options)
    index = None if target is None else model.index_of(target)
    if sample.mask is None or changed(masks):
        from suffice.segment.single import with_mask

        sample = with_mask(sample, masks, model.device)

    view = frame(sample, model.preprocessing, settings)
    runner = Runner(model, calibrate(model, [view], 1, settings, engine), settings.score)
    [(record, _)] = run_together([explaining(sample, view, runner, settings, target=index)], runner)
    return Explanation(record, settings, model.name, view)
