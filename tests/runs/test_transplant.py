from dataclasses import replace

import numpy as np

from suffice.errors import InputError
from suffice.models.engines import Engine, Runner
from suffice.records.settings import Settings
from suffice.runs.transplant import QUERIES, run_transplants
from tests import toy
from tests.rules.made import record
from tests.runs.patches import SUNNY_GARDENS, audited, samples, scoring, seen


def runner(model):
    return Runner(model, Engine(batch_size=8), "probability")


def test_trials_ignore_record_order_and_survive_a_lost_photo(tmp_path):
    data = {sample.name: sample for sample in samples(SUNNY_GARDENS)}
    run, model = audited(tmp_path, scoring("sun", "wave"), list(data.values())), toy.model(scoring("sun", "wave"))
    records = list(run.records())[::-1]
    assert run_transplants(runner(model), Settings(), records, data.get) == run.note("transplants") != []

    def lost(name):
        raise InputError(f"{name} is gone")

    assert run_transplants(runner(model), Settings(), records, lost) == []


def test_queries_stay_within_the_budget_however_many_classes_there_are():
    classes, asked = [f"class_{number}" for number in range(1000)], []

    def flat(images):
        asked.append(len(images))
        return np.zeros((len(images), len(classes)))

    model, sample = toy.model(flat, classes=classes), toy.sample(["sun"])
    records = [record(name, ["sun"], "background", queries=4) for name in classes for _ in range(3)]
    asked.clear()
    trials = run_transplants(runner(model), Settings(), records, lambda name: replace(sample, name=name))
    assert sum(asked) == 2 * sum(trial["photos"] for trial in trials) == QUERIES[0]


def test_a_close_call_gets_more_photos():
    def swayed_beside_a_leaf(images):
        sun, leaf = seen(images, "sun"), seen(images, "leaf")
        return np.stack([np.ones(len(images)), 9 * sun * leaf, np.zeros(len(images))], axis=1)

    photos = {"sun": toy.sample(["sun"], seed=1), "leaf": toy.sample(["leaf"], seed=2), "stone": toy.sample(["stone"])}
    records = [record("garden", ["sun"], image=f"sun {number}") for number in range(3)]
    records += [record("sea", [], image=f"{'stone' if number % 10 else 'leaf'} {number}") for number in range(64)]
    (trial,) = run_transplants(
        runner(toy.model(swayed_beside_a_leaf)), Settings(), records, lambda name: photos[name.split()[0]]
    )
    assert (trial["photos"], trial["flipped"], trial["control"]) == (64, 7, 0)
