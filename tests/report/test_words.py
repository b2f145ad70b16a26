import pytest

from suffice.report import words
from suffice.report.privacy import without_folders
from suffice.rules.share import Share


@pytest.mark.parametrize(
    ("share", "text"),
    [(0, "0%"), (0.0004, "<0.1%"), (0.004, "0.4%"), (0.22, "22%"), (0.996, "99.6%"), (0.9997, ">99.9%"), (1, "100%")],
)
def test_nothing_is_rounded_to_all_or_none(share, text):
    assert words.percent(share) == text


def test_a_long_list_counts_its_tail():
    assert [words.series(list("abcde"[:n]), 4) for n in (1, 2, 4, 5)] == [
        "a",
        "a and b",
        "a, b, c and d",
        "a, b, c and 2 more",
    ]


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("/home/ann/data/a.jpg is cut short", "a.jpg is cut short"),
        ("cannot read '/home/ann lee/my data/a.jpg'", "cannot read 'a.jpg'"),
        ("/srv/x/a.jpg and /srv/y/a.png differ", "a.jpg and a.png differ"),
        (r"made by C:\Users\ann\seg (v2)", "made by seg (v2)"),
        ("timm/resnet18 on bedroom/a.jpg, 3 / 4 of it", "timm/resnet18 on bedroom/a.jpg, 3 / 4 of it"),
    ],
)
def test_absolute_paths_lose_their_folders_and_other_text_stays(text, public):
    assert without_folders(text) == public


def test_a_narrow_interval_gets_a_decimal():
    assert words.estimate(Share(50, 100)) == "50% (40–60%)"
    assert words.estimate(Share(20, 20_000)) == "0.1% (0.1–0.2%)"
    assert words.estimate(Share(0, 0)) == "–"
