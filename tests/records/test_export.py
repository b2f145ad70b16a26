import csv
import io

from suffice.records.export import write_csv
from suffice.records.record import Record, ScoredSet


def test_users_text_stays_text_in_a_spreadsheet():
    sets = (ScoredSet(("=1+1", "b"), 0.9, "@x"), ScoredSet(('say "hi",\rnow',), 0.8))
    records = [Record("-a.jpg", "support", None, "+cat", 0.9, -2.0, ("=1+1", "b"), sets, 4)]
    records.append(Record("b.jpg", "support", None, "cat", 0.9, 0.1, ("b",), (), 2))
    out = io.StringIO(newline="")
    write_csv(records, out)
    rows = list(csv.DictReader(io.StringIO(out.getvalue(), newline="")))
    assert [row["set"] for row in rows] == ["'=1+1; b", 'say "hi",\rnow', ""]
    assert [rows[0][name] for name in ("image", "predicted", "set_top", "blank_score")] == [
        "'-a.jpg",
        "'+cat",
        "'@x",
        "-2.0",
    ]
