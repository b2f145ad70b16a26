"""The rule lists and cores on a file of records, beside other learners on the same presence features.

    python benchmarks/rule_figures.py RECORDS.jsonl

Each figure is given by cross-validation on the support images (5 folds, 3 times), on which the methods were chosen,
and once on the validation images.
"""

import argparse
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedKFold
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.tree import DecisionTreeClassifier

from suffice.api.rules import learn_rules
from suffice.records.jsonl import read_records

PEERS = {
    "Decision tree, 30 leaves": DecisionTreeClassifier(max_leaf_nodes=30, random_state=0),
    "Logistic regression": LogisticRegression(max_iter=500),
    "Random forest": RandomForestClassifier(min_samples_leaf=2, random_state=0),
}


def figures(support, held_out):
    rules = learn_rules([*support, *(replace(record, split="validation") for record in held_out)])
    classes, counted = rules.classes.values(), rules.counts.validation
    by_20 = sum(one.validation_curve[:20][-1] * one.counts.validation for one in classes if one.validation_curve)
    found = {
        "Compact list, as present": rules.list.present.value,
        "Algorithm 3, as present": rules.paper_list.present.value,
        "Algorithm 3, as explained": rules.paper_list.explained.value,
        "Majority class": rules.baseline.value,
    }
    features = MultiLabelBinarizer().fit_transform([record.concepts for record in (*support, *held_out)])
    for name, peer in PEERS.items():
        peer.fit(features[: len(support)], [record.predicted for record in support])
        found[name] = peer.score(features[len(support) :], [record.predicted for record in held_out])
    found["Covered by the cores"] = sum(one.core_coverage.count for one in classes) / counted
    found["Covered by 20 clauses a class"] = by_20 / counted
    return found, rules


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path)
    records = list(read_records(parser.parse_args().records))
    support = [record for record in records if record.split != "validation"]
    folds = defaultdict(list)
    for train, test in RepeatedKFold(n_splits=5, n_repeats=3, random_state=1).split(support):
        for name, value in figures([support[i] for i in train], [support[i] for i in test])[0].items():
            folds[name].append(value)
    final, rules = figures(support, [record for record in records if record.split == "validation"])
    print("| Method | Cross-validation | Validation |\n|---|---|---|")
    for name, values in folds.items():
        print(f"| {name} | {fmean(values):.1%} | {final[name]:.1%} |")
    print(f"Rules: {len(rules.list.rules)} in the compact list, {len(rules.paper_list.rules)} in Algorithm 3's.")
    print("Concepts for 90%:", {name: one.core_for_90 for name, one in rules.classes.items()})


if __name__ == "__main__":
    main()
