"""The paper's experiment: select the classes, train, audit, then print Table 1 and draw Figures 2 and 3.

    python benchmarks/paper_experiment.py ADEChallengeData2016 --backbone vgg19 --out ade-vgg
    python benchmarks/paper_experiment.py pascal-part --backbone vit-b --out pascal-vit
    python benchmarks/paper_experiment.py scenes --model scenes-resnet18 --out scenes    (a model that is trained)

Run again, it keeps the trained model and continues the audit.
"""

import argparse
from collections import Counter
from dataclasses import replace
from pathlib import Path

import timm
import torch
from matplotlib.figure import Figure
from PIL import Image

import suffice
from suffice.data.plan import plan
from suffice.progress import track

BACKBONES = {"vgg19": "vgg19.tv_in1k", "vit-b": "vit_base_patch16_224.augreg2_in21k_ft_in1k"}
SEARCHES = {"paper": {"search": "beam", "beam_width": 3, "successors": 5}, "guided": {}}


def select(data, least_images):
    """All of PASCAL-Part, by each image's largest object; otherwise the ten most populous scenes, without `misc`."""
    entries = [replace(entry, label=entry.label or entry.load().label) for entry in data.entries]
    if data.format != "pascal-part":
        counts = Counter(entry.label for entry in entries if entry.label not in (None, "misc"))
        classes = {label for label, count in counts.most_common(10) if count >= least_images}
        entries = [entry for entry in entries if entry.label in classes]
    if len({entry.label for entry in entries}) < 2:
        raise SystemExit(f"Fewer than two classes have {least_images} images; lower --least-images.")
    return replace(data, entries=tuple(plan(replace(data, entries=tuple(entries)))))


class Photos(torch.utils.data.Dataset):
    def __init__(self, entries, classes, transform):
        self.entries, self.classes, self.transform = entries, classes, transform

    def __len__(self):
        return len(self.entries)

    def __getitem__(self, index):
        sample = self.entries[index].load()
        return self.transform(Image.fromarray(sample.photo)), self.classes.index(sample.label)


def train(data, arguments, folder):
    """The paper gives 100 epochs at a rate of 0.001 and no optimiser; this uses SGD with momentum."""
    torch.manual_seed(0)
    classes, device = sorted({entry.label for entry in data.entries}), "cuda" if torch.cuda.is_available() else "cpu"
    module = timm.create_model(BACKBONES[arguments.backbone], not arguments.from_scratch, num_classes=len(classes))
    transform = timm.data.create_transform(**timm.data.resolve_model_data_config(module), is_training=True)
    photos = Photos([entry for entry in data.entries if entry.split == "support"], classes, transform)
    optimiser = torch.optim.SGD(module.to(device).parameters(), lr=0.001, momentum=0.9)
    for _ in track(range(arguments.epochs), "Training", arguments.epochs):
        for inputs, labels in torch.utils.data.DataLoader(photos, 16, shuffle=True):
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(module(inputs.to(device)), labels.to(device)).backward()
            optimiser.step()
    timm.models.save_for_hf(module.cpu(), folder, model_config={"label_names": classes}, safe_serialization=True)


def show(rules, out):
    def spread(measure):
        return f"{measure.mean:.3f} ± {measure.std:.3f}" if measure else "none"

    print("Table 1\n| Model accuracy | Algorithm 3, explained | Algorithm 3, present | Compact list | Fid+ | Fid- |")
    shares = (rules.accuracy, rules.paper_list.explained, rules.paper_list.present, rules.list.present)
    cells = [f"{share.value:.1%} of {share.total}" if share.total else "none" for share in shares]
    print("|", " | ".join([*cells, spread(rules.fidelity_plus), spread(rules.fidelity_minus)]), "|")
    print("Figure 2, sets of each size:", rules.sizes, "\nFigure 3, coverage by 20 clauses (support, validation):")
    figure = Figure((12, 4), layout="constrained")
    sizes, support, validation = figure.subplots(1, 3)
    sizes.bar(list(rules.sizes), list(rules.sizes.values()))
    sizes.set(title="Figure 2", xlabel="Concepts in a minimal set", ylabel="Sets")
    for name, account in rules.classes.items():
        curves = (account.support_curve, account.validation_curve)
        print(f"  {name}:", ", ".join(f"{curve[:20][-1]:.0%}" if curve else "none" for curve in curves))
        for axes, curve, side in zip((support, validation), curves, ("support", "validation"), strict=True):
            axes.plot(range(len(curve) + 1), [0, *curve], label=name)
            axes.set(title=f"Figure 3, {side}", xlabel="Clauses", ylabel="Images explained", ylim=(0, 1.02))
    figure.legend(*support.get_legend_handles_labels(), loc="outside right center")
    figure.savefig(out / "figures.png", dpi=120)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--backbone", choices=BACKBONES)
    source.add_argument("--model", help="A trained model, in place of a backbone.")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--from-scratch", action="store_true", help="Start from random weights, not ImageNet's.")
    parser.add_argument("--epochs", type=int, default=100)
    parser.add_argument("--least-images", type=int, default=15)
    parser.add_argument("--search", choices=SEARCHES, default="paper")
    parser.add_argument("--limit", type=int)
    parser.add_argument("--budget", type=int)
    parser.add_argument("--reuse")
    parser.add_argument("--engine", default="auto")
    given = parser.parse_args()
    chosen, model = select(suffice.load_dataset(given.data), given.least_images), given.model or given.out / "model"
    if given.backbone and not model.exists():
        train(chosen, given, model)
    options = SEARCHES[given.search] | {name: getattr(given, name) for name in ("limit", "budget", "reuse", "engine")}
    show(suffice.learn_rules(suffice.audit(model, chosen, out=given.out / "run", **options)), given.out)
