"""The log's draws for spot checks, and the lines that say what people found when they read the picks."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.knowledge.products import product_key
from workbench.log.history import History
from workbench.log.kinds import Draw, OnProduct, ProductAnswer, ProductCorrection, Record, is_about


@dataclass(frozen=True)
class Pick:
    """A product in one draw, with the decisions on it that were saved after the draw and that count, oldest first."""

    barcode: str
    # How often the draw picked it.
    times: int
    answers: Sequence[ProductAnswer]
    corrected: bool


@dataclass(frozen=True)
class Drawn:
    record: Record
    condition: str
    picks: Sequence[Pick]


def draws(history: History) -> list[Drawn]:
    """Oldest first."""
    lines = sorted(
        (each for each in history.records.values() if isinstance(each.act, Draw | OnProduct)),
        key=lambda each: each.order,
    )
    on_products: dict[str, list[Record]] = {}
    for record in lines:
        if isinstance(record.act, OnProduct) and history.counts(record):
            on_products.setdefault(product_key(record.act.barcode), []).append(record)

    found = []
    for record in lines:
        draw = record.act
        if isinstance(draw, Draw):
            picks = []
            for barcode in dict.fromkeys(draw.picks):
                later = [each for each in on_products.get(product_key(barcode), ()) if each.step > record.step]
                picks.append(_pick(barcode, draw, later))
            found.append(Drawn(record, draw.condition, picks))
    return found


def awaiting(act: ProductAnswer, history: History) -> list[Record]:
    """The draws that have picked this product for this condition, and in which nobody has answered for it."""
    return [
        drawn.record
        for drawn in draws(history)
        if drawn.condition == act.condition
        and any(is_about(act, pick.barcode) and not pick.answers for pick in drawn.picks)
    ]


def _pick(barcode: str, draw: Draw, later: Sequence[Record]) -> Pick:
    acts = [each.act for each in later if isinstance(each.act, OnProduct) and is_about(each.act, barcode)]
    answers = [act for act in acts if isinstance(act, ProductAnswer) and act.condition == draw.condition]
    corrected = any(isinstance(act, ProductCorrection) for act in acts)
    return Pick(barcode, draw.picks.count(barcode), answers, corrected)
