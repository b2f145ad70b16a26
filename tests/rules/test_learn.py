import json
from dataclasses import replace
from random import Random

import pytest

from suffice.api.rules import learn_rules
from suffice.errors import InputError
from suffice.records.record import ScoredSet
from suffice.rules.share import Share
from tests.rules.made import random_records, record

V = "validation"


@pytest.fixture(scope="module")
def rooms():
    return learn_rules(
        [
            *(record("bedroom", ["bed", "lamp wall"]) for _ in range(2)),
            *(record("bedroom", ["bed"], "wall") for _ in range(3)),
            *(record("bedroom", ["bed wall"]) for _ in range(2)),
            record("bedroom", ["lamp wall"]),
            record("bedroom", [""], "bed"),
            record("bedroom", [], "bed"),
            *(record("kitchen", ["stove"], "wall") for _ in range(12)),
            record("bedroom", ["bed"], "wall", V, label="bedroom", score=1.0, hidden_score=0.2),
            record("bedroom", ["bed rug"], "", V, label="bedroom", score=0.5, hidden_score=0.3),
            record("bedroom", [""], "bed", V, label="kitchen"),
            record("kitchen", ["stove"], "bed", V, label="kitchen"),
        ]
    )


def test_gain_and_share_leave_out_blank_images_and_no_clause_absorbs_another(rooms):
    bedroom = rooms.classes["bedroom"]
    assert [(c.concepts, c.gain, c.share) for c in bedroom.clauses] == [
        (("bed",), 5 / 8, 5 / 8),
        (("bed", "wall"), 2 / 8, 2 / 8),
        (("lamp", "wall"), 1 / 8, 3 / 8),
    ]
    assert bedroom.support_curve == (5 / 8, 7 / 8, 1)
    assert bedroom.validation_curve == (0.5, 0.5, 0.5)
    assert (bedroom.counts.blank, bedroom.counts.nothing_found, bedroom.too_few) == (2, 1, True)


def test_the_two_kinds_of_match_are_kept_apart(rooms):
    bed = rooms.classes["bedroom"].clauses[0]
    assert (bed.explained.coverage, bed.explained.precision) == (Share(1, 2), Share(1, 1))
    assert (bed.present.coverage, bed.present.precision) == (Share(2, 2), Share(2, 3))


def test_a_lists_agreement_counts_blank_images(rooms):
    paper = rooms.paper_list
    assert [rule.concepts for rule in paper.rules] == [("stove",), ("bed",), ("bed", "wall"), ("lamp", "wall")]
    assert (paper.default, paper.explained, paper.present) == ("kitchen", Share(2, 4), Share(4, 4))
    assert paper.confusion == {"bedroom": {"bedroom": 1, "kitchen": 2}, "kitchen": {"kitchen": 1}}
    assert (rooms.majority, rooms.baseline, rooms.accuracy) == ("kitchen", Share(1, 4), Share(3, 4))


def test_fidelity_and_sizes_by_hand(rooms):
    assert rooms.fidelity_minus.mean == pytest.approx((0.9 + 1.8 + 1.0) / 3)
    assert (rooms.fidelity_plus.mean, rooms.fidelity_plus.std) == pytest.approx((0.4, 0.2))
    assert rooms.sizes == {1: 19, 2: 6}


def test_core_is_cut_to_its_limit_and_its_curve_goes_on():
    sets = ["a"] * 6 + ["a b"] * 3 + ["c d"]
    rules = learn_rules([record("x", [one], split=split) for one in sets for split in ("support", V)], max_core=3)
    account = rules.classes["x"]
    assert (account.core, account.core_coverage, account.core_for_90) == (("a", "b"), Share(9, 10), 2)
    assert [step.validation for step in account.core_curve] == [0.6, 0.9, 0.9, 1.0]


def test_compact_list_orders_an_exception_first_and_never_rests_on_co_occurrence():
    kinds = [("bedroom", "bed", "chair stamp"), ("dining", "chair", ""), ("coast", "sea", ""), ("coast", "sand", "")]
    records = [record(name, [s], rest, split) for name, s, rest in kinds for split in ["support"] * 20 + [V] * 5]
    compact = learn_rules(records).list
    assert [(rule.concepts, rule.predicts) for rule in compact.rules] == [(("bed",), "bedroom"), (("chair",), "dining")]
    assert (compact.default, compact.agreement) == ("coast", Share(20, 20))
    assert len(learn_rules(records, max_rules=1).list.rules) == 1


@pytest.mark.parametrize("seed", range(3))
def test_results_ignore_record_order_and_validation_images_teach_nothing(seed):
    random = Random(seed)
    support = random_records(random, 120)
    held_out = [replace(one, split=V) for one in random_records(random, 40)]
    rules = learn_rules(support + held_out)
    assert rules.list.rules
    assert all(rule.explains for rule in rules.list.rules)
    assert json.dumps(learn_rules(random.sample(support + held_out, 160)).to_json()) == json.dumps(rules.to_json())
    alone = learn_rules(support)
    assert [rule.concepts for rule in alone.list.rules] == [rule.concepts for rule in rules.list.rules]
    assert [one.core for one in alone.classes.values()] == [one.core for one in rules.classes.values()]


def test_unnamed_regions_enter_no_rule_but_their_images_still_count():
    records = [record("x", ["region_1"], unnamed=("region_1",), masks_by="sam") for _ in range(3)]
    rules = learn_rules([*records, record("x", ["dog", "cat region_1"], unnamed=("region_1",))])
    assert "region_1" not in json.dumps(rules.to_json())
    assert [(clause.concepts, clause.share) for clause in rules.classes["x"].clauses] == [(("dog",), 0.25)]
    assert rules.counts.unnamed == 3
    assert "made by a model (sam)" in " ".join(rules.cautions)


def test_records_of_another_class_are_skipped():
    rules = learn_rules([record("x", ["a"]), record("x", ["b"], explained="y")])
    assert [clause.concepts for clause in rules.classes["x"].clauses] == [("a",)]
    assert "explain a class that the model did not give: 1 image." in " ".join(rules.cautions)


def test_masks_for_only_some_classes_are_pointed_out():
    good = [record("good", ["background"], label="good") for _ in range(5)]
    bad = [record("bad", ["crack"], "background", label="bad") for _ in range(5)]
    assert "images of good have none" in " ".join(learn_rules(good + bad).cautions)
    assert "have none" not in " ".join(learn_rules(bad).cautions)


def test_a_model_that_needs_nothing_has_no_clauses_and_still_prints():
    rules = learn_rules([record("x", [""], "a"), record("x", [""], "a", V)])
    assert (rules.classes["x"].clauses, rules.classes["x"].core, rules.list.rules) == ((), (), ())
    assert (rules.list.agreement, rules.fidelity_minus) == (Share(1, 1), None)
    assert "blank suffices" in str(rules)


def test_labels_of_another_vocabulary_give_no_accuracy():
    assert learn_rules([record("x", ["a"]), record("x", ["a"], split=V, label="n0123")]).accuracy == Share(0, 0)


def test_a_zero_score_gives_no_fidelity():
    zero = replace(record("x", ["a"], split=V), score=0.0, sufficient=(ScoredSet(("a",), 0.0),))
    assert learn_rules([record("x", ["a"]), zero]).fidelity_minus is None


@pytest.mark.parametrize(("records", "cause"), [([], "no records"), ([record("x", ["a"], split=V)], "none to learn")])
def test_nothing_to_learn_from_is_refused(records, cause):
    with pytest.raises(InputError, match=cause):
        learn_rules(records)


def test_figures_on_the_scenes(shared):
    rules = learn_rules(shared / "scenes-records.jsonl")
    first = rules.classes["bedroom"].clauses[0]
    assert (first.concepts, round(first.gain, 2)) == (("bed", "wall"), 0.22)
    assert len(rules.list.rules) <= 30
    assert rules.list.agreement.value >= 0.73
    assert max(len(account.core) for account in rules.classes.values()) <= 10
    assert sum(account.core_coverage.count for account in rules.classes.values()) >= 0.82 * rules.counts.validation
