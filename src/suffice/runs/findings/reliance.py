"""Findings about one concept, or the background, that carries a class."""

from collections.abc import Iterator, Mapping

from suffice.records.record import BACKGROUND
from suffice.rules.share import Share
from suffice.runs.findings.result import EXAMPLES, Finding, Transplant
from suffice.runs.findings.suspects import Suspect, is_much

MOST = 0.5


def judge(trial: Mapping[str, int]) -> Transplant:
    """The outcome of one of the trials that `run_transplants` returns."""
    flipped, control = Share(trial["flipped"], trial["photos"]), Share(trial["control"], trial["photos"])
    return Transplant(flipped, control, confirmed=flipped.minus(control)[0] > 0)


def stands(suspect: Suspect, trial: Transplant | None) -> bool:
    """Whether the evidence makes a suspect a finding.

    Where the blank nearly gives a class, any scrap can tip it over, so sufficing alone is not enough once a transplant
    has failed. But a host's own object can outweigh a real cue, so one that is the class's own and carries most stays.
    """
    if trial is None:
        return is_much(suspect.alone)
    carries_most = is_much(suspect.alone) and suspect.alone.value >= MOST
    return trial.confirmed or (carries_most and (suspect.typical or suspect.concept == BACKGROUND))


def reliance(suspect: Suspect, trial: Transplant | None) -> Finding:
    """The finding about a suspect that stands."""
    name, background = suspect.class_name, suspect.concept == BACKGROUND
    subject = "the background" if background else suspect.concept
    confirmed = trial is not None and trial.confirmed
    claims = []
    if is_much(suspect.alone):
        claims.append(f"alone it suffices for {suspect.alone.value:.0%} of the class")
    if trial and confirmed:
        claims.append(f"pasted into other photos it turns {trial.flipped.value:.0%} into {name}")
    strength = suspect.alone.interval[0] / 2
    if trial and confirmed:
        strength = 0.5 + strength / 2 + trial.flipped.minus(trial.control)[0] / 4
    elif trial and not suspect.typical:
        strength /= 2
    return Finding(
        kind="background" if background else "concept",
        class_name=name,
        concepts=(suspect.concept,),
        sentence=f"The model {'relies' if confirmed else 'may rely'} on {subject} for {name}: {', and '.join(claims)}.",
        evidence=tuple(_evidence(suspect, trial)),
        examples=suspect.images[:EXAMPLES],
        share=suspect.alone,
        strength=strength,
        transplant=trial,
    )


def _evidence(suspect: Suspect, trial: Transplant | None) -> Iterator[str]:
    yield f"Images of the class for which it suffices alone: {suspect.alone}."
    if suspect.outside.total:
        yield f"It is in {suspect.inside.value:.0%} of the class and {suspect.outside.value:.0%} of the other images."
    if trial is None:
        yield "It was not tested by transplant."
    else:
        yield (
            f"Photos of other classes that it flips: {trial.flipped}. A control patch of the same shape flips "
            f"{trial.control.count}, so the transplant {'confirms' if trial.confirmed else 'does not confirm'} it."
        )
