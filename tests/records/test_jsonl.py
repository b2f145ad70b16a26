import json

import pytest

from suffice.errors import InputError
from suffice.records.jsonl import read_records

LEAST = {
    "image": "a.jpg",
    "predicted": "bedroom",
    "score": 1,
    "blank_score": 0.02,
    "concepts": ["bed", "wall"],
    "sufficient": [{"concepts": ["wall", "bed"], "score": 0.95}],
    "queries": 8,
}


def read(tmp_path, content):
    path = tmp_path / "records.jsonl"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return list(read_records(path))


def test_a_windows_file_with_empty_lines_nulls_and_unknown_fields_is_read(tmp_path):
    line = json.dumps(LEAST | {"label": None, "unnamed": None, "camera": 3})
    first, second = read(tmp_path, f"\ufeff{line}\r\n\r\n{line}")
    assert first == second
    assert (first.sufficient[0].concepts, first.split, first.unnamed) == (("bed", "wall"), None, ())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"image": "a', "truncated|malformed"),
        (json.dumps([LEAST]), "Expected `object`"),
        (json.dumps(LEAST | {"predicted": None}), "missing required field `predicted`"),
        (json.dumps(LEAST | {"score": "high"}), "got `str`.*score"),
        (json.dumps(LEAST | {"score": float("nan")}), "malformed"),
        (json.dumps(LEAST | {"split": "test"}), "'test'.*split"),
        (json.dumps(LEAST | {"concepts": [1]}), "Expected `str`.*concepts"),
        (json.dumps(LEAST | {"sufficient": [["bed"]]}), "Expected `object`.*sufficient"),
        (json.dumps(LEAST | {"concepts": ["bed"]}), "holds wall"),
    ],
)
def test_a_faulty_line_is_named_with_its_cause(tmp_path, line, cause):
    with pytest.raises(InputError, match=f"records.jsonl, line 2: .*({cause})"):
        read(tmp_path, f"{json.dumps(LEAST)}\n{line}\n")


def test_a_binary_file_is_refused(tmp_path):
    with pytest.raises(InputError, match="not UTF-8"):
        read(tmp_path, b"\x89PNG\r\n")
