"""From records to the whole account of a model."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from suffice.errors import InputError
from suffice.records.record import Record
from suffice.records.rule_options import RuleOptions
from suffice.rules.cases import Case, Index, mode
from suffice.rules.cautions import about_records, about_rules, images
from suffice.rules.classes import class_rules
from suffice.rules.compact_list import compact_list
from suffice.rules.evaluate import evaluate_list
from suffice.rules.measures import accuracy, count_images, fidelity, set_sizes
from suffice.rules.paper_list import explanation_list
from suffice.rules.result import Rules
from suffice.rules.share import Share


def learn_rules(records: Iterable[Record], options: RuleOptions | None = None, cautions: Iterable[str] = ()) -> Rules:
    """Learn on the support images and judge on the validation images. The order of the records does not matter.

    `cautions` are those that the records cannot tell, such as that their run is partial.
    """
    options = options or RuleOptions()
    given = list(records)
    kept = sorted(
        (record for record in given if record.target == record.predicted),
        key=lambda record: (record.image, record.predicted, record.concepts),
    )
    held_out = [record for record in kept if record.split == "validation"]
    if not kept:
        raise InputError("There are no records of a predicted class to learn rules from. Run `suffice audit` first.")
    support = Index([Case.of(record) for record in kept if record.split != "validation"])
    validation = Index([Case.of(record) for record in held_out])
    if not support.cases:
        raise InputError("Every image is a validation image, so there are none to learn from. Mark some as support.")

    records_of, cases_of = defaultdict(list), defaultdict(list)
    for record in kept:
        records_of[record.predicted].append(record)
    for case in support.cases:
        if case.counted:
            cases_of[case.predicted].append(case)
    classes = {
        name: class_rules(name, records_of[name], cases_of[name], validation, options.max_core)
        for name in sorted(records_of)
    }

    counts = count_images(kept)
    few = [name for name, rules in classes.items() if rules.too_few]
    cautions = [*cautions, *about_records(kept), *about_rules(kept, counts, few)]
    if others := len(given) - len(kept):
        cautions.append(f"Left out because they explain a class that the model did not give: {images(others)}.")
    majority = mode(Counter(case.predicted for case in support.cases))
    fidelity_minus, fidelity_plus = fidelity(held_out)
    return Rules(
        classes=classes,
        list=evaluate_list(*compact_list(support, options.max_rules), "present", support, validation),
        paper_list=evaluate_list(*explanation_list(support), "explained", support, validation),
        majority=majority,
        baseline=Share(validation.of_class[majority].bit_count(), len(held_out)),
        accuracy=accuracy(held_out, classes),
        fidelity_minus=fidelity_minus,
        fidelity_plus=fidelity_plus,
        sizes=set_sizes(kept),
        counts=counts,
        cautions=tuple(cautions),
    )
