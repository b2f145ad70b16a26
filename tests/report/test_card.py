import numpy as np
import pytest
from PIL import Image

from suffice.errors import InputError
from suffice.report import card
from tests.report import made

NEEDS_BED = made.bedroom(necessary=(made.found("bed", 0.1, "kitchen"),))


def test_each_tile_keeps_its_own_concepts_and_stripes_the_rest():
    tiles = {
        panel.title: np.asarray(picture, int) for panel, picture in card.compose(made.explanation(NEEDS_BED)).tiles
    }
    assert list(tiles) == ["The whole photo", "3 parts", "Only bed and wall", "Without bed"]

    def changed(title):
        bands = np.array_split(abs(tiles[title] - tiles["The whole photo"]), 3, axis=1)
        return [bool(np.median(band) > 3) for band in bands]

    assert changed("Only bed and wall") == [False, True, False]
    assert changed("Without bed") == [True, False, False]


def test_a_png_card_grows_to_hold_its_text(tmp_path):
    long = made.bedroom(predicted="a class with a very long name " * 8)
    short, tall = (
        Image.open(card.save(made.explanation(r), tmp_path / n))
        for r, n in ((made.bedroom(), "a.png"), (long, "b.PNG"))
    )
    assert short.width == tall.width
    assert tall.height > short.height
    for picture in (short, tall):
        pixels = np.asarray(picture.convert("L"))
        assert pixels[:, -20:].min() == pixels[-20:].min() == pixels[:20].min() == 255


def test_an_html_card_shows_names_as_text_and_loads_nothing(tmp_path, visit):
    page = visit(card.save(made.explanation(made.hostile()[0]), tmp_path / "why.html"))
    assert page.inner_text("h1") == f"Classified as {made.HOSTILE[0]} (97%)."
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3


@pytest.mark.parametrize("name", ["why.png", "why.html"])
def test_a_card_replaces_a_card_but_never_another_file(tmp_path, name):
    explanation, path = made.explanation(NEEDS_BED), tmp_path / name
    path.write_bytes(b"the photo itself")
    with pytest.raises(InputError, match="not made by suffice"):
        card.save(explanation, path)
    assert path.read_bytes() == b"the photo itself"
    path.unlink()
    first = card.save(explanation, path).read_bytes()
    assert card.save(made.explanation(made.bedroom()), path).read_bytes() != first
    assert list(tmp_path.iterdir()) == [path]


def test_another_ending_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"\.png or \.html"):
        card.save(made.explanation(NEEDS_BED), tmp_path / "why.docx")
