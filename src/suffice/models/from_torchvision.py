"""torchvision's pretrained classifiers."""

from pathlib import Path

from suffice.errors import ModelError
from suffice.models.source import Source
from suffice.progress import say


def pretrained(architecture: str) -> Source:
    """`vgg19` with its default weights, or `resnet50.IMAGENET1K_V1` with named ones."""
    import torch
    from torchvision.models import get_model, get_model_weights

    network, _, tag = architecture.partition(".")
    weights = get_model_weights(network)[tag.upper() or "DEFAULT"]
    transform = weights.transforms()
    if not hasattr(transform, "crop_size"):
        raise ModelError(f"torchvision:{network} is not an image classifier.")
    if not (Path(torch.hub.get_dir()) / "checkpoints" / Path(weights.url).name).is_file():
        say(f"Downloading torchvision's {weights} ({weights.meta['_file_size']:.0f} MB).")
    preprocessing = {
        "size": (transform.crop_size[0],) * 2,
        "resize": "crop",
        "resize_to": (transform.resize_size[0],) * 2,
        "mean": transform.mean,
        "std": transform.std,
        "interpolation": transform.interpolation.value,
    }
    module = get_model(network, weights=weights)
    return Source(f"torchvision:{architecture}", module, preprocessing, weights.meta["categories"], "logits")
