"""Training the demo's network."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import timm
import torch
from PIL import Image, ImageFilter

from suffice.progress import track
from suffice.records.settings import Settings

ARCHITECTURE = "test_resnet"
BATCH, BLURRED = 24, 6
STEPS = 120


def train(
    photos: Sequence[Image.Image], labels: Sequence[str], folder: Path, *, seed: int = 0, steps: int = STEPS
) -> None:
    """Train a small network from scratch on square photos, and save it as an ordinary timm folder.

    It also sees a few photos that are blurred beyond recognition, and learns to be unsure of them. Otherwise, with so
    few classes, one would become its answer to a blank.
    """
    classes, size = sorted(set(labels)), photos[0].width
    blur = ImageFilter.GaussianBlur(Settings.blur * size)
    sharp, blurred = _tensor(photos), _tensor([photo.filter(blur) for photo in photos])
    targets = torch.eye(len(classes))[[classes.index(label) for label in labels]]
    unsure = torch.full((BLURRED, len(classes)), 1 / len(classes))
    with torch.random.fork_rng(devices=[]), torch.enable_grad():
        torch.manual_seed(seed)
        network = timm.create_model(ARCHITECTURE, num_classes=len(classes)).to(memory_format=torch.channels_last)
        optimiser = torch.optim.AdamW(network.parameters())
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, max_lr=0.01, total_steps=steps)
        for _ in track(range(steps), "Training", steps):
            chosen = torch.randint(len(photos), (BATCH,))
            inputs = torch.cat([sharp[chosen], blurred[chosen[:BLURRED]]]) / 127.5 - 1
            loss = torch.nn.functional.cross_entropy(network(inputs), torch.cat([targets[chosen], unsure]))
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    network.pretrained_cfg |= {"input_size": (3, size, size), "crop_pct": 1.0, "mean": (0.5,) * 3, "std": (0.5,) * 3}
    network = network.to(memory_format=torch.contiguous_format)
    timm.models.save_for_hf(network, str(folder), model_config={"label_names": classes}, safe_serialization=True)


def _tensor(photos: Sequence[Image.Image]) -> torch.Tensor:
    return torch.from_numpy(np.stack([np.asarray(photo) for photo in photos])).permute(0, 3, 1, 2)
