"""The steps from a photo and its annotation to a sample, which every format shares."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from suffice.data.canvas import Canvas, Draw
from suffice.data.concept_map import read_concept_map
from suffice.data.overlaps import concept_name, resolve
from suffice.data.photo import Intensity, read_photo
from suffice.data.pixels import turn
from suffice.data.sample import Sample
from suffice.data.shapes import pieces
from suffice.data.text import valid
from suffice.records.data_options import DataOptions, Granularity
from suffice.records.record import BACKGROUND


@dataclass(frozen=True)
class Reading:
    """The options that apply to each image, with their files already read."""

    renames: Mapping[str, str]
    granularity: Granularity | None
    instances: bool
    intensity: Intensity | None
    drawn_on: str | None
    masks_by: str | None = None

    @classmethod
    def of(cls, options: DataOptions) -> "Reading":
        renames = {} if options.concept_map is None else read_concept_map(options.concept_map)
        return cls(renames, options.granularity, options.instances, options.intensity, options.drawn_on)

    def sample(self, image: Any, draw: Draw | None, name: str) -> Sample:
        """Decode a photo, and draw its concepts on it if it has any."""
        photo = read_photo(image, str(image) if isinstance(image, Path) else name, self.intensity)
        sample = Sample(valid(name), photo.pixels, photo.digest, intensity=photo.intensity)
        if draw is None:
            return sample
        upright = photo.pixels.shape[0], photo.pixels.shape[1]
        canvas = Canvas(photo.name, upright, photo.orientation, self.drawn_on, self.granularity, self.instances)
        drawing = draw(canvas)
        shapes = drawing.shapes
        if self.instances and not drawing.instances:
            named = [shape for shape in shapes if concept_name(shape.name) != BACKGROUND and shape.area]
            shapes = [piece for shape in named for piece in pieces(shape, drawing.size)]
        mask, concepts = resolve(shapes, drawing.size, renames=self.renames, instances=self.instances)
        if self.drawn_on == "stored" or drawing.size != upright:
            mask = np.ascontiguousarray(turn(mask, photo.orientation))
        if photo.orientation > 1 and not self.drawn_on:
            frame = "upright" if drawing.size == upright else "stored"
            canvas.notes.append(f"the photo is EXIF-rotated, and its mask is taken as --drawn-on {frame}")
        notes = tuple(dict.fromkeys(canvas.notes))
        return replace(sample, mask=mask, concepts=concepts, label=drawing.label, notes=notes, masks_by=self.masks_by)
