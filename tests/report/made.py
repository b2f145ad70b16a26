"""Explanations and runs that are written by hand, without a model."""

from dataclasses import replace
from io import BytesIO

import numpy as np
from PIL import Image

from suffice.records.record import Record, ScoredSet
from suffice.records.run import Preview, Run, RunInfo
from suffice.records.settings import Settings
from suffice.records.writer import Explained, Skipped, writing

HOSTILE = ["</script><img src=x onerror=alert(1)>", "[bold]$\\nope{$", "=1+1 & \"q' #?%20", "__proto__", "\x1b[2J"]


def found(names, score=0.96, top="bedroom"):
    return ScoredSet(tuple(sorted(names.split())), score, top)


def bedroom(**changes):
    values = {"split": "support", "label": None, "predicted": "bedroom", "score": 0.97, "blank_score": 0.02}
    values |= {"concepts": ("bed", "floor", "wall"), "sufficient": (found("bed wall"),), "queries": 8}
    return Record(**{"image": "a.jpg", "status": "complete"} | values | changes)


def stripes(count, height=40, width=60):
    """A photo with sharp grey detail, and a mask of `count` upright bands."""
    y, x = np.indices((height, width))
    photo = np.stack([40 + x * 2, 60 + y * 2, np.full_like(x, 90)], axis=-1) + (y // 8 % 2 * 70)[..., None]
    return photo.astype(np.uint8), (x * count // width).astype(np.uint8)


def explanation(record, settings=None, photo=None):
    from suffice.local.explanation import Explanation
    from suffice.masking.view import View

    drawn, mask = stripes(len(record.concepts))
    pixels = (drawn if photo is None else photo).astype(np.float32) / 255
    return Explanation(record, settings or Settings(), "tiny", View(pixels, mask, record.concepts, (), (), ()))


def preview(record, **jpeg):
    photo, mask = BytesIO(), BytesIO()
    pixels, bands = stripes(len(record.concepts))
    Image.fromarray(pixels).save(photo, "JPEG", quality=90, **jpeg)
    Image.fromarray(bands).save(mask, "PNG")
    return Preview(photo.getvalue(), mask.getvalue())


def write_run(folder, records, *, skipped=None, pending=0, settings=None, jpeg=None, **info):
    skipped = skipped or {}
    names = [record.image for record in records] + list(skipped) + [f"later_{n}.jpg" for n in range(pending)]
    classes = sorted({record.predicted for record in records})
    stated = RunInfo(
        settings or Settings(), "tiny", classes, {}, "rooms", "masks", len(names), 0, None, {}, "2025-01-31"
    )
    with writing(folder, replace(stated, **info)) as writer:
        writer._database.execute("PRAGMA synchronous = OFF")
        writer.plan(names)
        for record in records:
            writer.save(Explained(record, record.image, preview(record, **jpeg or {})))
        for name, reason in skipped.items():
            writer.save(Skipped(name, reason))
        writer.note("finished", not pending)
    return Run(folder)


def rooms():
    """40 bedrooms (30 by bed and wall, 10 by bed), 20 kitchens by stove, and 5 sheds by their blank.

    Every fifth is held out. Four kitchens are labelled bedroom and hold a bed. Two bedrooms ran out of budget.
    """
    records = [bedroom(label="bedroom", necessary=(found("bed", 0.1, "kitchen"),)) for _ in range(30)]
    records += [
        bedroom(label="bedroom", sufficient=(found("bed"),), status="budget" if n < 2 else "complete")
        for n in range(10)
    ]
    kitchen = bedroom(predicted="kitchen", sufficient=(found("stove", top="kitchen"),))
    records += [replace(kitchen, label="kitchen", concepts=("floor", "stove", "wall"))] * 16
    records += [replace(kitchen, label="bedroom", concepts=("bed", "stove", "wall"))] * 4
    shed = {"predicted": "shed", "label": "shed", "blank_score": 0.96, "blank_top": "shed"}
    records += [bedroom(sufficient=(found("", top="shed"),), concepts=("floor", "roof"), **shed)] * 5
    return [
        replace(record, image=f"secret_{n:02}.jpg", split="support" if n % 5 else "validation")
        for n, record in enumerate(records)
    ]


def hostile():
    """Five classes in which every name is one that markup, mathematics or a terminal would act on."""
    concepts = tuple(sorted(HOSTILE))
    return [
        bedroom(
            image=f"{name}{n}.jpg",
            split="support" if n % 4 else "validation",
            predicted=name,
            label=name,
            concepts=concepts,
            sufficient=(ScoredSet((name,), 0.96, name),),
        )
        for name in HOSTILE
        for n in range(8)
    ]
