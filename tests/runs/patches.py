"""Audits of the toy world by models whose reliance is known."""

import sys

import numpy as np
import pytest

import suffice
from suffice.cli import main
from tests import toy


def seen(images, name):
    close = np.abs(images - np.array(toy.COLOURS[name]) / 255).max(-1) < 0.15
    return np.minimum(close.sum((1, 2)) / 20, 1)


def scoring(garden, sea, nothing=4.0):
    """A model for which the colour `garden` outweighs the colour `sea`, and either outweighs nothing."""
    return lambda images: np.stack(
        [np.full(len(images), nothing), 16 * seen(images, garden), 10 * seen(images, sea)], 1
    )


def samples(kinds, each=12):
    """`kinds` lists labels, each with the things in its photos."""
    return [
        suffice.load_sample(*toy.scene(things, number), names=toy.NAMES, name=f"{number:03}.png", label=label)
        for number, (label, things) in enumerate(kinds * each)
    ]


SUNNY_GARDENS = [("garden", ["flower", "sun", "stone"]), ("sea", ["wave", "stone", "leaf"])]


def audited(folder, function, data, **options):
    return suffice.audit(toy.model(function), data, out=folder, **options)


def command(monkeypatch, capsys, *arguments):
    """The exit code, stdout and stderr."""
    monkeypatch.setattr(sys, "argv", ["suffice", *map(str, arguments)])
    with pytest.raises(SystemExit) as end:
        main()
    return end.value.code, *capsys.readouterr()
