"""How the corrections of one label add up when copies of the log are merged.

A line holds the whole correction as its author left it. Say both copies start from "remove wheat". One then adds salt,
and the other adds onion: together they remove wheat, and add both. Had the second put the wheat back instead, the two
would disagree, and the wheat would count until someone decided again.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.log.history import History, seen_by
from workbench.log.kinds import ProductCorrection, Record


@dataclass(frozen=True)
class CorrectionSum:
    """Whatever any side adds is added."""

    removed: tuple[str, ...]
    incomplete: bool
    # One side has taken back what another still says, or has added what another removes.
    disputed: bool


def added_up(sides: Sequence[Record], lines: Sequence[Record], history: History) -> CorrectionSum:
    """`sides` stand on one label, and `lines` are all the lines on its product. Where they disagree, caution wins."""
    acts = _acts(sides)
    added = {ingredient for act in acts for ingredient in act.added}
    removed = list(dict.fromkeys(tag for act in acts for tag in act.removed))
    incomplete = any(act.incomplete for act in acts)

    put_back: list[str] = []
    disputed = any(ingredient in removed for ingredient in added)
    for start in _common_start(sides, lines, history):
        for act in acts:
            put_back += [tag for tag in start.removed if tag in removed and tag not in act.removed]
            if any(ingredient in added and ingredient not in act.added for ingredient in start.added):
                disputed = True
            if start.incomplete and incomplete and not act.incomplete:
                disputed = True
    still_removed = [tag for tag in removed if tag not in put_back and tag not in added]
    return CorrectionSum(tuple(still_removed), incomplete, disputed or bool(put_back))


def _common_start(sides: Sequence[Record], lines: Sequence[Record], history: History) -> list[ProductCorrection]:
    """The corrections that stood when the copies parted."""
    if len(sides) < 2:
        return []
    seen_by_all = set.intersection(*(seen_by([side], lines) for side in sides))
    return _acts(history.unreplaced([line for line in lines if line.id in seen_by_all]))


def _acts(records: Sequence[Record]) -> list[ProductCorrection]:
    return [record.act for record in records if isinstance(record.act, ProductCorrection)]
