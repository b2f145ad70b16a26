"""One image's record in plain sentences. Each says only what a query showed."""

from collections.abc import Sequence

from suffice.records.names import ClassNames
from suffice.records.record import Record, ScoredSet
from suffice.records.settings import Settings
from suffice.report import words

HIDDEN_AS = {"blur": "blurred", "zero": "painted black", "mean": "painted in the photo's average colour"}
_STATUS = {
    "complete": "The search is complete: there is no other minimal set.",
    "converged": "The search converged, which does not prove that no set was missed.",
}
_LEFT_IN_A_BLANK = {"blur": "blurred colour and brightness are", "mean": "average colour is"}


def story(record: Record, settings: Settings) -> list[str]:
    """What the model said, what is enough for that, and what it cannot do without."""
    sentences = [_prediction(record, settings)]
    if record.blank_suffices:
        sentences += _blank(record, settings)
    elif len(record.concepts) == 1:
        only = record.concepts[0]
        sentences.append(f"The image has only one concept, {only}, so no part of it can be told from another.")
    elif not record.sufficient:
        sentences.append(f"No sufficient set was found in {words.count(record.queries, 'query', 'queries')}.")
    else:
        sentences += _enough(record, settings)
    if record.necessary and len(record.concepts) > 1:
        sentences.append(_needed(record, settings, record.necessary))
    return sentences


def notes(record: Record) -> list[str]:
    """What limits the story: an unfinished search, altered concepts, masks that no person drew."""
    found = []
    if record.status == "budget":
        found.append("The search ran out of queries, so there may be other sets. A larger --budget looks further.")
    if any(set(n.concepts).isdisjoint(s.concepts) for n in record.necessary or () for s in record.sufficient):
        found.append("A part can be needed although a combination does without it: showing more can lower the score.")
    if record.cropped:
        found.append(f"The model's crop removes {_the(record.cropped, record)}.")
    if record.grown:
        found.append(f"Too small to keep or hide, and so enlarged: {words.series(record.grown)}.")
    if record.masks_by:
        found.append(f"The concepts were outlined by a model ({record.masks_by}) and may be wrong.")
    if record.unnamed:
        found.append("Numbered regions are parts that have no name; the numbers mean nothing in another photo.")
    if record.intensity:
        found.append("The values {:g} and {:g} were taken as black and white.".format(*record.intensity))
    return found


def effort(record: Record) -> str:
    """How much was searched, and how sure it is that no set was missed."""
    spent = f"{words.count(len(record.concepts), 'concept')}, {words.count(record.queries, 'query', 'queries')}."
    return f"{spent} {_STATUS[record.status]}" if record.status in _STATUS else spent


def method(settings: Settings) -> str:
    """What "hidden" and "enough" mean, for a reader who has seen nothing else."""
    return (
        f"Hidden parts are {HIDDEN_AS[settings.fill]}. A combination of parts is enough if, shown alone, it keeps "
        f"{settings.tau * 100:g}% of the whole photo's score."
    )


def outcome(found: ScoredSet, record: Record, settings: Settings) -> str:
    """A query's result as a caption: `bedroom 12%; the model says kitchen`."""
    other = f"; the model says {found.top}" if found.top not in (None, record.target) else ""
    return f"{record.target} {words.score(found.score, settings)}{other}"


def _the(concepts: Sequence[str], record: Record) -> str:
    return words.series([name if name in record.unnamed else f"the {name}" for name in concepts])


def _prediction(record: Record, settings: Settings) -> str:
    score = words.score(record.score, settings)
    if record.target != record.predicted:
        return f"Classified as {record.predicted}; this explains the score for {record.target} ({score})."
    if record.label and not ClassNames([record.predicted]).find(record.label):
        return f"Classified as {record.predicted} ({score}), though labelled {record.label}."
    return f"Classified as {record.predicted} ({score})."


def _blank(record: Record, settings: Settings) -> list[str]:
    score = words.score(record.blank_score, settings)
    if record.blank_top == record.target:
        first = f"With everything hidden, the model says {record.target} ({score}), so no part of the photo is needed."
    else:
        first = f"With everything hidden, {record.target} scores {score}, so no part is needed for that score."
        if record.blank_top:
            first += f" The model then says {record.blank_top}."
    if record.plain_score is None:
        return [first]
    plain = words.score(record.plain_score, settings)
    if record.plain_score >= settings.tau * record.score:
        about = f"{record.target} is" if record.plain_top == record.target else "that score is part of"
        return [first, f"Plain grey does as well ({plain}): {about} the model's answer to nothing."]
    if record.plain_top == record.target:
        return [first, f"Plain grey is called {record.target} too ({plain}): it is the model's answer to nothing."]
    if settings.fill not in _LEFT_IN_A_BLANK:
        return [first, f"Plain grey scores {plain}: it is the model's answer to a black picture."]
    return [first, f"Plain grey scores {plain}: the photo's {_LEFT_IN_A_BLANK[settings.fill]} enough."]


def _enough(record: Record, settings: Settings) -> list[str]:
    keeping = (found for found in record.sufficient if found.top == record.target)
    shown = next(keeping, record.sufficient[0])
    if len(shown.concepts) == len(record.concepts):
        return ["No part was found to be enough on its own: hiding any one concept lowers the score too far."]
    subject = _the(shown.concepts, record)
    sentence = subject[0].upper() + subject[1:]
    sentence += " is enough on its own" if len(shown.concepts) == 1 else " are enough on their own"
    if shown.top not in (None, record.target):
        sentence += f" for that score ({words.score(shown.score, settings)}), but the model then says {shown.top}"
    others = len(record.sufficient) - 1
    if not others:
        return [sentence + "."]
    return [sentence + ".", f"{words.count(others, 'other combination is', 'other combinations are')} enough too."]


def _needed(record: Record, settings: Settings, necessary: Sequence[ScoredSet]) -> str:
    changing = (found for found in necessary if found.top not in (None, record.predicted))
    shown = next(changing, necessary[0])
    hidden = f"With {_the(shown.concepts, record)} hidden"
    if record.target == record.predicted and shown.top not in (None, record.predicted):
        return f"{hidden}, the model says {shown.top}."
    still = f", but the model still says {shown.top}" if shown.top == record.target else ""
    return f"{hidden}, the score falls to {words.score(shown.score, settings)}{still}."
