import pytest

from suffice.data.legend import read_legend
from suffice.data.table import read_list
from suffice.errors import InputError
from tests.data.files import save

NAMES = {0: "background", 1: "bed", 2: "desk lamp"}


@pytest.mark.parametrize(
    "text",
    [
        "tench, Tinca tinca\n10 speed\nlabel\n",
        '\ufeff"tench, Tinca tinca",\r\n,\r\n10 speed,\r\nlabel,\r\n',
        "My classes\n\nName\ntench, Tinca tinca \n# a remark\n10 speed\nlabel",
        "id;class\n2;10 speed\n1;tench, Tinca tinca\n3;label",
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(tmp_path, text):
    assert read_list(save(tmp_path / "classes.txt", text)) == ["tench, Tinca tinca", "10 speed", "label"]


def test_other_encodings_are_refused_with_the_remedy(tmp_path):
    with pytest.raises(InputError, match=r"classes\.txt is not UTF-8 text\. Save it as UTF-8"):
        read_list(save(tmp_path / "classes.txt", "café".encode("cp1252")))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.txt", "background\nbed\ndesk lamp\n"),
        ("a.txt", "\ufeffOur concepts\r\n\r\nBackground\r\n\r\nbed \r\ndesk lamp"),
        ("a.txt", "__ignore__\n_background_\nbed\ndesk lamp"),
        ("a.txt", "0 background\n2 desk lamp\n1 bed"),
        ("a.txt", "background: 0\nbed: 1\ndesk lamp: 2"),
        ("a.csv", "Pixel Value, Class\n0, background\n1, bed\n2, desk lamp"),
        ("a.csv", 'sep=;\nLegend;\n;\nNAME;ID\n"desk lamp";2\nbed;1.0\nvoid;0'),
        ("a.json", '{"0": "background", "1": "bed", "2": "desk lamp"}'),
        ("a.json", '{"background": 0, "bed": 1, "desk lamp": 2}'),
        ("a.yaml", "names: [background, bed, desk lamp]"),
    ],
)
def test_names_read_the_same_however_they_were_saved(tmp_path, name, text):
    assert read_legend(save(tmp_path / name, text)).values == NAMES


@pytest.mark.parametrize(
    "names", [["zone 1", "zone 2"], ["background", "zone 1", "area 2"], ["sky", "zone 1", "area 2"]]
)
def test_numbers_that_belong_to_names_stay(tmp_path, names):
    assert list(read_legend(save(tmp_path / "a.txt", "\n".join(names))).values.values()) == names


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "name,r,g,b\nsky,70,130,180\nroad,0,0,0"),
        ("a.csv", "Class;Color\nsky;70,130,180\nroad;#000000"),
        ("a.txt", "# label:color_rgb:parts:actions\nsky:70,130,180::\nroad:0,0,0:lane:"),
        ("a.txt", "70 130 180\tsky\n0 0 0\troad"),
        ("a.txt", "#4682B4 sky\n#000000 road"),
        ("a.json", '{"sky": [70, 130, 180], "road": "#000000"}'),
    ],
)
def test_colour_tables_read_the_same_however_they_were_saved(tmp_path, name, text):
    assert read_legend(save(tmp_path / name, text)).colours == {0x4682B4: "sky", 0: "road"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "name,r,g,b\nroad,140,140,140\nskyscraper,140,140,140",
            r"road and skyscraper share the colour \(140,140,140\)",
        ),
        ("1,bed\n1,sofa", "line 2: bed and sofa share the value 1"),
        ("1,bed\n2,sofa\nlamp", "line 3: lamp lacks the value"),
        ("id,name\n1,bed\nx,sofa", "line 3: each row needs"),
        ("sky,70,130,300", "from 0 to 255"),
        ("\n\n", "holds no names"),
        ("id,name\n", "a header but no rows"),
        ("Our concepts\n\nsky\nbed", "'Our concepts' may be a title"),
    ],
)
def test_unclear_names_are_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read_legend(save(tmp_path / "a.csv", text))
