"""timm models."""

from pathlib import Path
from typing import Any

from suffice.models.source import Source, in_order

_RESIZE = {"center": "crop", "squash": "squash", "border": "pad"}


def from_folder(name: str, folder: Path) -> Source:
    import timm

    module = timm.create_model(f"local-dir:{folder}", pretrained=True)
    return Source(name, module, *declared_by(module), outputs="logits")


def declared_by(module: Any) -> tuple[dict[str, Any], list[str] | None]:
    """The preprocessing and class names in a timm module's `pretrained_cfg`."""
    from timm.data import ImageNetInfo, infer_imagenet_subset, resolve_model_data_config

    config = resolve_model_data_config(module)
    size = tuple(config["input_size"][1:])
    preprocessing = {name: config[name] for name in ("mean", "std", "interpolation")} | {
        "size": size,
        "resize": _RESIZE[config["crop_mode"]],
        "resize_to": tuple(int(side / config["crop_pct"]) for side in size),
    }
    names = module.pretrained_cfg.get("label_names")
    if not names and (subset := infer_imagenet_subset(module)):
        names = ImageNetInfo(subset).label_descriptions()
    elif not names:
        names = [f"class {index}" for index in range(module.num_classes)] if module.num_classes > 1 else ["positive"]
    return preprocessing, in_order(names)
