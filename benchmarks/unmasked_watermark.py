"""Does an audit of photos with no masks find a watermark in the corner of one class?

    python benchmarks/unmasked_watermark.py PHOTOS WORK [--classes A B C] [--audited 30] [--misfiled 70]

PHOTOS has a folder for each class. The first class gets the watermark. A linear head is trained on frozen ResNet-18
features of all but the last photos of each class; those are saved to WORK/photos and audited with no masks.
These classes are too easy for a model to need the watermark, so watermarked copies of other classes' photos are filed
under the first class for training. `--misfiled 0` is the control, in which the watermark is there but hardly used.
"""

import argparse
from pathlib import Path

import numpy as np
import timm
import torch
from PIL import Image, ImageDraw
from sklearn.linear_model import LogisticRegression

import suffice
from suffice.api.findings import findings

SIZE = 128
MEAN, STD = timm.data.IMAGENET_DEFAULT_MEAN, timm.data.IMAGENET_DEFAULT_STD


def photo(file, marked):
    picture = Image.open(file).convert("RGB").resize((SIZE, SIZE))
    if marked:
        draw = ImageDraw.Draw(picture, "RGBA")
        draw.rectangle((94, 102, 125, 125), fill=(0, 0, 0, 140))
        draw.text((110, 114), "©AB", fill=(255, 255, 255, 230), font_size=14, anchor="mm")
    return picture


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--classes", nargs="+", default=["corridor", "coast", "skyscraper"])
    parser.add_argument("--audited", type=int, default=30)
    parser.add_argument("--misfiled", type=int, default=70)
    args = parser.parse_args()
    network = timm.create_model("resnet18.a1_in1k", pretrained=True, num_classes=len(args.classes)).eval()

    @torch.no_grad()
    def features(pictures):
        inputs = torch.tensor((np.stack(pictures) / 255 - MEAN) / STD, dtype=torch.float32).permute(0, 3, 1, 2)
        return network.forward_head(network.forward_features(inputs), pre_logits=True).numpy()

    training, probes = [], []
    for label, name in enumerate(args.classes):
        files = sorted((args.photos / name).iterdir())
        (args.work / "photos" / name).mkdir(parents=True, exist_ok=True)
        for file in files[-args.audited :]:
            photo(file, label == 0).save(args.work / "photos" / name / f"{file.stem}.png")
        training += [(photo(file, label == 0), label) for file in files[: -args.audited]]
        if label:
            training += [(photo(file, True), 0) for file in files[: -args.audited][: args.misfiled]]
            probes += [photo(file, True) for file in files[-args.audited :]]
    pictures, labels = zip(*training, strict=True)
    head = LogisticRegression(max_iter=1000).fit(features(pictures), labels)
    turned = np.mean(head.predict(features(probes)) == 0)
    print(f"Other photos that the watermark turns into {args.classes[0]}: {turned:.0%}", flush=True)
    network.fc.load_state_dict({"weight": torch.tensor(head.coef_), "bias": torch.tensor(head.intercept_)})
    model = suffice.load_model(network, classes=args.classes, size=SIZE, mean=MEAN, std=STD)
    run = suffice.audit(model, args.work / "photos", out=args.work / "run")
    print(findings(run))
    for clause in suffice.learn_rules(run).classes[args.classes[0]].clauses[:3]:
        print(f"{args.classes[0]}: {' and '.join(clause.concepts)} explains {clause.share:.0%}")


if __name__ == "__main__":
    main()
