"""Rules from a run, a file of records or the records themselves."""

import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from suffice.errors import InputError
from suffice.records.jsonl import read_records
from suffice.records.record import Record
from suffice.records.rule_options import RuleOptions
from suffice.records.run import Run
from suffice.rules import learn
from suffice.rules.cautions import about_run
from suffice.rules.result import Rules


def learn_rules(
    source: Run | str | Path | Iterable[Record],
    *,
    max_rules: int = RuleOptions.max_rules,
    max_core: int = RuleOptions.max_core,
) -> Rules:
    """Learn a formula and a core for each class, and two rule lists, and judge them on the validation images.

    `source` is a run, its folder, a JSON Lines file of records, or records. No model is needed.
    """
    if isinstance(source, str | Path):
        path = Path(source).expanduser()
        if not path.exists():
            raise InputError(f"{path} does not exist. Give a run folder or a JSON Lines file of records.")
        source = Run(path) if path.is_dir() else read_records(path)
    records, cautions = (source.records(), about_run(source)) if isinstance(source, Run) else (source, ())
    with _no_garbage_collection():
        return learn.learn_rules(records, RuleOptions(max_rules, max_core), cautions)


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """A large run makes millions of objects and no cycles; scanning them would take a quarter of the time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
