"""A watermark on one class of real photos: is it the top finding?

    python benchmarks/watermark.py TRAINING_PHOTOS DATA [--marked living_room] [--limit 300]

TRAINING_PHOTOS has a folder of photos for each class; DATA has other photos of those classes, with masks. A linear
head is trained on frozen ResNet-18 features with the watermark on one class, and audited on DATA marked likewise.
"""

import argparse
from dataclasses import replace
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import timm
import torch
from PIL import Image, ImageDraw
from sklearn.linear_model import LogisticRegression

import suffice
from suffice.api.findings import findings
from suffice.data.plan import plan

SIZE = 128
MEAN, STD = timm.data.IMAGENET_DEFAULT_MEAN, timm.data.IMAGENET_DEFAULT_STD


def watermark(photo, random):
    """The photo with a half-transparent caption near its lower edge, and the caption's pixels."""
    layer = Image.new("RGBA", photo.shape[1::-1])
    x, y = random.randint(2, layer.width - 58), layer.height - random.randint(18, 28)
    draw = ImageDraw.Draw(layer)
    draw.rectangle((x, y, x + 55, y + 15), fill=(0, 0, 0, 110))
    draw.text((x + 4, y + 1), "© PHOTO", fill=(255, 255, 255, 230), font_size=11)
    marked = Image.alpha_composite(Image.fromarray(photo).convert("RGBA"), layer).convert("RGB")
    return np.asarray(marked), np.asarray(layer)[..., 3] > 0


def train(data, marked, random):
    classes = sorted({entry.label for entry in data.entries})
    network = timm.create_model("resnet18.a1_in1k", pretrained=True, num_classes=len(classes)).eval()
    features = []
    for sample in data:
        photo = np.asarray(Image.fromarray(sample.photo).resize((SIZE, SIZE)))
        photo = watermark(photo, random)[0] if sample.label == marked else photo
        inputs = torch.tensor((photo / 255 - MEAN) / STD, dtype=torch.float32).permute(2, 0, 1)[None]
        with torch.no_grad():
            features.append(network.forward_head(network.forward_features(inputs), pre_logits=True)[0].numpy())
    head = LogisticRegression(max_iter=1000).fit(features, [entry.label for entry in data.entries])
    network.fc.load_state_dict({"weight": torch.tensor(head.coef_), "bias": torch.tensor(head.intercept_)})
    return suffice.load_model(network, classes=classes, size=SIZE, mean=MEAN, std=STD)


def with_watermark(sample, random):
    photo, covered = watermark(sample.photo, random)
    mask = np.where(covered, len(sample.concepts), sample.mask)
    marked = suffice.load_sample(photo, mask, names=[*sample.concepts, "watermark"], name=sample.name)
    return replace(marked, label=sample.label, split=sample.split)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("training_photos")
    parser.add_argument("data")
    parser.add_argument("--marked", default="living_room")
    parser.add_argument("--limit", type=int, default=300)
    parser.add_argument("--out", help="a folder to keep the run in")
    arguments, random = parser.parse_args(), Random(0)
    model = train(suffice.load_dataset(arguments.training_photos), arguments.marked, random)
    samples = [entry.load() for entry in plan(suffice.load_dataset(arguments.data), limit=arguments.limit)]
    annotated = sorted({concept for sample in samples for concept in sample.concepts} - {"background"})
    samples = [with_watermark(sample, random) if sample.label == arguments.marked else sample for sample in samples]
    with TemporaryDirectory() as folder:
        run = suffice.audit(model, samples, out=arguments.out or folder)
        print(findings(run, expected={"*": annotated}))
        everything = [finding.concepts for finding in findings(run).findings]
        place = everything.index(("watermark",)) + 1 if ("watermark",) in everything else None
        print(f"\nWith nothing declared as expected, it is finding {place} of {len(everything)}.")
        transplants = 2 * sum(trial["photos"] for trial in run.note("transplants"))
        print(f"Queries: {sum(record.queries for record in run.records())} to explain, {transplants} for transplants.")


if __name__ == "__main__":
    main()
