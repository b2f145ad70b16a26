"""The demo from start to end: wolves that always stand on snow, and an audit that notices."""

from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from suffice.api.audit import audit
from suffice.api.demo.scenes import ANIMALS, CONCEPTS, Scene, draw_scene
from suffice.api.demo.training import train
from suffice.errors import InputError
from suffice.progress import say
from suffice.records.run import Run

MARKER = ".suffice-demo"
EXPECTED = "expected.csv"
TRAINING_SCENES, AUDITED_SCENES = 480, 180
ODD_ONE_EVERY = 10
"""Among the audited scenes, unlike those trained on, some wolves are off the snow and some other animals on it."""


def demo(out: str | Path = "demo-run") -> Run:
    """Draw scenes, train a network with a shortcut, and audit it: into `out`/data, `out`/model and `out`/run.

    What an earlier demo left there is used again. Nothing is overwritten.
    """
    out = Path(out)
    makers = {"data": _write_data, "model": _write_model, EXPECTED: _write_expected}
    if not (out / MARKER).exists() and (taken := [name for name in (*makers, "run") if (out / name).exists()]):
        raise InputError(f"{out / taken[0]} exists, and no demo made it. Give another folder with --out.")
    out.mkdir(parents=True, exist_ok=True)
    (out / MARKER).touch()
    for name, make in makers.items():
        _make_once(out / name, make)
    return audit(out / "model", out / "data", out=out / "run", expected=out / EXPECTED)


def _make_once(target: Path, make: Callable[[Path], None]) -> None:
    """Made aside and then moved, so that an interrupted demo leaves nothing half done."""
    if not target.exists():
        with TemporaryDirectory(dir=target.parent) as scratch:
            make(Path(scratch, target.name))
            Path(scratch, target.name).rename(target)


def _scenes(count: int, random: Random, odd_ones: bool) -> Iterator[tuple[str, Scene]]:
    for number in range(count):
        animal = ANIMALS[number % len(ANIMALS)]
        odd = odd_ones and number % ODD_ONE_EVERY == ODD_ONE_EVERY - 1
        ground = "snow" if (animal == "wolf") != odd else random.choice(("grass", "sand"))
        yield animal, draw_scene(animal, ground, random)


def _write_data(folder: Path) -> None:
    say(f"Drawing {AUDITED_SCENES} scenes of deer, foxes and wolves.")
    for part in ("images", "masks"):
        (folder / part).mkdir(parents=True)
    rows = ["image,label"]
    for number, (animal, scene) in enumerate(_scenes(AUDITED_SCENES, Random(1), odd_ones=True)):
        name = f"{animal}_{number // len(ANIMALS):03}.png"
        scene.photo.save(folder / "images" / name)
        scene.mask.save(folder / "masks" / name)
        rows.append(f"{name},{animal}")
    (folder / "labels.csv").write_text("\n".join(rows) + "\n", encoding="utf-8")
    (folder / "concepts.txt").write_text("\n".join(CONCEPTS) + "\n", encoding="utf-8")


def _write_model(folder: Path) -> None:
    say(f"Training a small network on {TRAINING_SCENES} other scenes, in which wolves, and only they, stand on snow.")
    labels, scenes = zip(*_scenes(TRAINING_SCENES, Random(0), odd_ones=False), strict=True)
    train([scene.photo for scene in scenes], labels, folder)


def _write_expected(path: Path) -> None:
    path.write_text("class,concepts\n" + "".join(f"{animal},{animal}\n" for animal in ANIMALS), encoding="utf-8")
