"""Drawing the demo's scenes: an animal in a landscape, with a mask that names every part."""

from dataclasses import dataclass
from random import Random

from PIL import Image, ImageDraw

SIZE = 128
SMOOTHING = 3
ANIMALS = ("deer", "fox", "wolf")
CONCEPTS = ("sky", "sun", "mountain", "tree", "grass", "sand", "snow", *ANIMALS)

Colour = tuple[int, int, int]
Outline = tuple[float, ...]
"""x, y, x, y... in hundredths of the picture's side."""

# Each ground's colour, and that of the marks on it.
GROUNDS = {
    "grass": ((143, 190, 112), (92, 148, 82)),
    "sand": ((240, 230, 210), (212, 186, 140)),
    "snow": ((242, 246, 252), (140, 178, 226)),
}
SKIES = ((150, 200, 238), (176, 214, 240), (250, 208, 170), (196, 196, 232))
COATS = {"deer": (150, 104, 66), "fox": (230, 112, 40), "wolf": (112, 116, 126)}
CREAM, DARK = (246, 238, 226), (48, 40, 40)

# An animal faces right, with its feet on y = 0 and its middle on x = 0. Each part has a colour, or None for the coat.
# fmt: off
_CANINE: tuple[tuple[Colour | None, Outline], ...] = (
    (None, (-13, -19, -4, -20, 6, -21, 11, -26, 12, -33, 15, -28, 17, -33, 19, -27, 21, -25, 27, -23, 26, -20, 19, -19,
            15, -14, 12, -10, 12, -1, 14, 0, 9, 0, 8, -8, 6, 0, 3, 0, 4, -10, -6, -11, -8, -6, -6, 0, -9, 0, -12, -7,
            -14, -4, -13, 0, -17, 0, -17, -7, -16, -14)),
    (CREAM, (16, -22, 26, -21.5, 26, -20, 19, -19, 15, -14, 12, -10, 12, -17)),
    (DARK, (25.5, -24, 27.6, -23.3, 27, -21.5, 25.5, -22)),
    (DARK, (18, -25.6, 19.6, -25.2, 19.3, -24, 18, -24.2)),
)
SHAPES = {
    "wolf": (*_CANINE, (None, (-13, -19, -19, -17, -23, -11, -24, -5, -19, -9, -15, -14))),
    "fox": (*_CANINE, (None, (-13, -19, -19, -23, -27, -24, -28, -17, -22, -13, -15, -14)),
            (CREAM, (-26, -24, -34, -23, -28, -17, -25, -15, -27, -20))),
    "deer": (
        (None, (-15, -24, -4, -24, 7, -25, 11, -33, 8, -37, 13, -35, 17, -35, 23, -31, 22, -29, 16, -29, 13, -19,
                10, -14, 10, 0, 8, 0, 7, -12, 4, 0, 2, 0, 4, -14, -8, -15, -9, -8, -7, 0, -9, 0, -12, -11, -15, -8,
                -14, 0, -16, 0, -17, -9, -17, -19)),
        (CREAM, (-15, -24, -20, -25, -17, -19)),
        (CREAM, (13, -35, 9, -41, 5, -43, 9, -43, 8, -48, 11, -43, 14, -38, 16, -43, 15, -48, 18, -44, 22, -46,
                 18, -41, 15, -35)),
        (DARK, (16, -33.4, 17.6, -33, 17.3, -31.8, 16, -32)),
        (DARK, (21.5, -32, 23.6, -31.2, 22.6, -29.4, 21.4, -30)),
    ),
}
# fmt: on


@dataclass(frozen=True)
class Scene:
    """A photo, and a mask whose values index `CONCEPTS`."""

    photo: Image.Image
    mask: Image.Image


class _Canvas:
    """Paints a photo and its mask with the same strokes."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._photo, self._mask = (Image.new(mode, (SIZE * SMOOTHING,) * 2) for mode in ("RGB", "L"))

    def vary(self, colour: Colour) -> Colour:
        shift = self._random.randint(-8, 8)
        red, green, blue = (min(255, value + shift + self._random.randint(-3, 3)) for value in colour)
        return red, green, blue

    def paint(self, concept: str, colour: Colour, outline: Outline, shape: str = "polygon") -> None:
        points = [value * SIZE * SMOOTHING / 100 for value in outline]
        for image, fill in ((self._photo, colour), (self._mask, CONCEPTS.index(concept))):
            getattr(ImageDraw.Draw(image), shape)(points, fill=fill)

    def scene(self) -> Scene:
        return Scene(self._photo.reduce(SMOOTHING), self._mask.resize((SIZE, SIZE), Image.Resampling.NEAREST))


def draw_scene(animal: str, ground: str, random: Random) -> Scene:
    """One of `ANIMALS` on one of `GROUNDS`. All else is left to chance."""
    canvas, between = _Canvas(random), random.uniform
    horizon = between(48, 58)
    canvas.paint("sky", canvas.vary(random.choice(SKIES)), (0, 0, 100, 100), "rectangle")
    if random.random() < 0.6:
        x, y = between(5, 80), between(4, 14)
        canvas.paint("sun", canvas.vary((255, 226, 120)), (x, y, x + 14, y + 14), "ellipse")
    for colour in ((146, 158, 190), (120, 136, 172))[: random.randint(0, 2)]:
        x, top, half = between(10, 90), between(18, 32), between(30, 45)
        canvas.paint("mountain", canvas.vary(colour), (x - half, horizon + 1, x, top, x + half, horizon + 1))
    _draw_ground(canvas, ground, horizon, random)
    for _ in range(random.randint(0, 3)):
        x, foot, green = between(4, 96), horizon + between(2, 7), canvas.vary((52, 112, 84))
        canvas.paint("tree", (104, 78, 58), (x - 1, foot - 5, x + 1, foot), "rectangle")
        for rise, half in ((4, 8), (10, 6.5), (16, 5)):
            canvas.paint("tree", green, (x - half, foot - rise, x, foot - rise - 11, x + half, foot - rise))
    x, foot, scale, facing = between(36, 64), between(78, 90), between(0.9, 1.1), random.choice((-1, 1))
    coat = canvas.vary(COATS[animal])
    for part, outline in SHAPES[animal]:
        placed = (foot + v * scale if i % 2 else x + v * scale * facing for i, v in enumerate(outline))
        canvas.paint(animal, part or coat, tuple(placed))
    return canvas.scene()


def _draw_ground(canvas: _Canvas, ground: str, horizon: float, random: Random) -> None:
    colour, marks = map(canvas.vary, GROUNDS[ground])
    canvas.paint(ground, colour, (0, horizon, 100, 100), "rectangle")
    for _ in range(22):
        x, y = random.uniform(2, 98), random.uniform(horizon + 4, 98)
        if ground == "snow":
            for dx, dy in ((0, 2.2), (1.9, 1.1), (1.9, -1.1)):
                arm = (x - dx, y - dy, x + dy / 5, y - dx / 5, x + dx, y + dy, x - dy / 5, y + dx / 5)
                canvas.paint(ground, marks, arm)
        elif ground == "grass":
            canvas.paint(ground, marks, (x - 1, y, x - 2, y - 3, x, y - 1, x + 0.6, y - 3.6, x + 1.2, y))
        else:
            canvas.paint(ground, marks, (x - 4, y, x, y - 1.2, x + 4, y))
