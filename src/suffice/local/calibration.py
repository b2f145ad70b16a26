"""Choosing an engine on the kind of pictures that the search will ask about."""

import math
import random
from collections.abc import Sequence
from functools import partial

import torch

from suffice.masking.blend import Blender
from suffice.masking.view import View
from suffice.models.engines import Engine, choose_engine
from suffice.models.model import Model
from suffice.records.model_options import EngineOptions
from suffice.records.settings import Settings

VIEWS = 4
"""How many images are worth passing."""


def calibrate(model: Model, views: Sequence[View], images: int, settings: Settings, options: EngineOptions) -> Engine:
    """The engine for explaining so many images, of which `views` are a sample."""
    queries = images * sum(_expected_queries(len(view.concepts), settings) for view in views) // len(views)
    return choose_engine(model, options, settings, queries, partial(_examples, model, views, settings))


def _expected_queries(k: int, settings: Settings) -> int:
    rough = {"guided": 6 * k, "beam": settings.beam_width * k * k // 3, "exact": 2**k // 2}[settings.search]
    return int(min(rough, 2**k, settings.query_cap or rough))


def _examples(model: Model, views: Sequence[View], settings: Settings, count: int) -> torch.Tensor:
    """Pictures with about a quarter of the concepts hidden, as the queries near the threshold are."""
    draw = random.Random(0).getrandbits
    pictures = []
    for view in views:
        subsets = [draw(len(view.concepts)) | draw(len(view.concepts)) for _ in range(math.ceil(count / len(views)))]
        pictures.append(Blender(view, settings, model.device, model.preprocessing.normalise).pictures(subsets))
    return torch.cat(pictures)
