import pytest

from suffice.errors import InputError
from suffice.records.finding_options import FindingOptions
from suffice.rules.share import Share
from suffice.runs.findings import Finding
from suffice.runs.findings.expected import read_expectations

CLASSES = ["bedroom", "living_room", "tench, Tinca tinca"]
CONCEPTS = ["bed", "desk_lamp", "sofa", "wall", "person, individual"]


def read(tmp_path, text, name="expected.csv"):
    (tmp_path / name).write_text(text)
    return read_expectations(FindingOptions(tmp_path / name), CLASSES)


def allowed(expectations):
    pairs = [(name, concept) for name in CLASSES for concept in CONCEPTS]
    return {
        pair for pair in pairs if expectations.allow(Finding("concept", pair[0], pair[1:], "", (), (), Share(1, 1), 1))
    }


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "class,concepts\nbedroom,bed,desk_lamp\nliving_room,sofa\n"),
        ("a.csv", 'class,concepts\nbedroom,"bed, desk_lamp"\nliving_room,sofa\n'),
        ("a.csv", "class,concepts\nbedroom,bed;desk_lamp\nliving_room,sofa\n"),
        ("a.csv", "bedroom,bed;desk_lamp\nliving_room,sofa\n"),
        ("a.csv", "bedroom,bed\nbedroom,desk_lamp\n\nliving_room,sofa"),
        (
            "a.csv",
            "What we expect;;\n\nNotes;Expected concepts;Class\nwall;Bed, Desk lamp;BEDROOM\n;sofa;Living room\n",
        ),
        ("a.tsv", "Class\tConcept 1\tConcept 2\nbedroom\tbed\tdesk_lamp\nliving_room\tsofa\t\n"),
        ("a.txt", "# agreed\nbedroom: bed, desk_lamp\nliving_room: sofa\n"),
        ("a.yaml", "bedroom: [bed, desk_lamp]\nliving_room: sofa\n"),
        ("a.json", '{"bedroom": ["bed", "desk_lamp"], "living_room": ["sofa"]}'),
    ],
)
def test_every_way_to_write_it_means_the_same(tmp_path, name, text):
    assert allowed(read(tmp_path, text, name)) == {
        ("bedroom", "bed"),
        ("bedroom", "desk_lamp"),
        ("living_room", "sofa"),
    }


def test_a_star_is_every_class_and_commas_may_belong_to_names(tmp_path):
    expectations = read(tmp_path, '*,wall\ntench,"person, individual"\n')
    assert allowed(expectations) == {*((name, "wall") for name in CLASSES), (CLASSES[2], "person, individual")}


def test_a_misspelt_concept_is_pointed_out(tmp_path):
    assert read(tmp_path, 'bedroom,"bed, pilow"\ntench,"person, individual"').strays(set(CONCEPTS)) == ["pilow"]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.csv", "class,concepts\nbedrom,bed\n", "line 2: 'bedrom' is not one class.*Did you mean bedroom"),
        ("a.csv", "", "names no class"),
        ("a.json", '["bed"]', "must map each class"),
        ("a.json", '{"bedroom": [1]}', "list of names"),
    ],
)
def test_a_file_that_cannot_be_meant_is_refused(tmp_path, name, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text, name)


def test_an_unknown_blank_class_is_refused():
    with pytest.raises(InputError, match="'normal' is not one class"):
        read_expectations(FindingOptions(blank_class=["normal"]), CLASSES)
