"""The sheets that are not of gaps: rules that are not placed, suspects, and doubts."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import polars as pl

from workbench.answers.answer import concerns_of
from workbench.answers.label import Label
from workbench.curation.spot import LabelToRead
from workbench.curation.unplaced import UnplacedName, likely_entries, target_of
from workbench.curation.verdicts import Suspect, ranked_suspects as ranked_suspects
from workbench.files import spreadsheets
from workbench.knowledge.caution import ANSWERS, CAUTIOUS, VERDICTS
from workbench.knowledge.rules import SCOPES
from workbench.knowledge.synonyms import SynonymOffer
from workbench.log.kinds import Record
from workbench.log.ledger import Ledger
from workbench.log.subjects import Subject, Topic, word
from workbench.measurement.value import Measurement
from workbench.sheets.rows import seen_cell

if TYPE_CHECKING:
    from workbench.suggestions import Suggester  # It imports SciPy.

# The columns to fill in, each with what its drop-down offers.
Choices = Mapping[str, Sequence[str]]
_YES_OR_NO = ("yes", "no")
_FOR_RULES: Choices = {
    "action": ("alias", "add", "split", "aside"),
    "target": (),
    "local": _YES_OR_NO,
    "source": (),
    "note": (),
}
_FOR_SUSPECTS: Choices = {
    "action": ("verdict", "add"),
    "verdict": VERDICTS,
    "scope": SCOPES,
    **dict.fromkeys(("target", "reason", "portion", "source", "note"), ()),
}
_FOR_DOUBTS: Choices = {
    "action": ("answer", "product"),
    "answer": ANSWERS,
    "target": (),
    "remove": (),
    "incomplete": _YES_OR_NO,
    "source": (),
    "note": (),
}


def of_rules(
    ledger: Ledger,
    names: Sequence[UnplacedName],
    kind: str,
    suggester: "Suggester | None" = None,
    offers: Sequence[SynonymOffer] = (),
) -> bytes:
    """The rules that are not placed, and then the entries that the rules' synonyms name."""
    from workbench.suggestions import Suggester

    knowledge = ledger.knowledge
    lines = []
    for name in names:
        suggester = suggester or Suggester(knowledge.taxonomy, knowledge.mentions)
        likely = likely_entries(name, knowledge, suggester)
        subjects = [word(name.tag), *(Subject(Topic.RULE, name.tag, rule.condition) for rule in name.rules)]
        lines.append(
            {
                "name": name.spelled,
                "tag": name.tag,
                "queue": "rules",
                "now": name.says,
                "suggestions": "\n".join(f"{each.action} {target_of(each)}: {each.reason}" for each in likely),
                # A list's own way of naming things is seldom wanted upstream.
                "local": "yes",
                "seen": _seen(ledger, subjects),
            }
        )
    shown = ("name", "tag", "queue", "now", "suggestions")
    if not offers:
        return _content("rules", lines, shown, _FOR_RULES, kind)
    lines += [_of_a_synonym(ledger, offer) for offer in offers]
    choices = {**_FOR_RULES, "action": (*_FOR_RULES["action"], "verdict"), "verdict": VERDICTS, "scope": SCOPES}
    return _content("rules", lines, (*shown, "condition"), choices, kind)


def _of_a_synonym(ledger: Ledger, offer: SynonymOffer) -> dict[str, str]:
    # A synonym's `ok` says nothing of the entry's own kinds.
    scope = "family" if offer.rule.verdict in CAUTIOUS else "self"
    return {
        "name": ledger.knowledge.taxonomy.label(offer.ingredient),
        "tag": offer.ingredient,
        "queue": "synonyms",
        "condition": offer.rule.condition,
        "now": offer.now or "no verdict",
        "suggestions": f"verdict {offer.rule.verdict}: {offer.why}",
        "scope": scope,
        "seen": seen_cell(ledger.on_row(offer.ingredient)),
    }


def of_suspects(ledger: Ledger, listed: Sequence[Suspect], kind: str) -> bytes:
    taxonomy = ledger.knowledge.taxonomy
    lines = []
    for suspect in listed:
        hint = "A verdict of its own clears it."
        if suspect.subject not in taxonomy.entries:
            hint = "This is a word. Add it under its ingredient, and give its verdict in a row below."
        lines.append(
            {
                "name": taxonomy.label(suspect.subject),
                "tag": suspect.subject,
                "queue": "suspects",
                "condition": suspect.condition,
                "now": suspect.verdict or "no verdict",
                "warnings": suspect.reason,
                "suggestions": hint,
                "scope": "self",
                "seen": seen_cell(ledger.on_row(suspect.subject)),
            }
        )
    shown = ("name", "tag", "queue", "condition", "now", "warnings", "suggestions")
    return _content("suspects", lines, shown, _FOR_SUSPECTS, kind)


def of_doubts(measurement: Measurement, rows: pl.DataFrame, kind: str) -> bytes:
    """From rows of the queue `doubts`. It holds their barcodes, and none of their counts."""
    lines = []
    for row in rows.iter_rows(named=True):
        label = measurement.label(row["barcode"])
        assert label is not None
        lines.append(
            {
                "name": row["product_name"],
                "barcode": row["barcode"],
                "queue": "doubts",
                "condition": row["condition"],
                "now": row["answer"],
                "warnings": row["detail"],
                "label": label.text,
                "stored": ", ".join(label.printed or label.tags),
                "seen": _seen_on_product(measurement, label, row["condition"]),
            }
        )
    shown = ("name", "barcode", "queue", "condition", "now", "warnings", "label", "stored")
    return _content("doubts", lines, shown, _FOR_DOUBTS, kind)


def of_spot_checks(measurement: Measurement, labels: Sequence[LabelToRead], kind: str) -> bytes:
    """It shows all that the catalog has of each label, since the reader must judge it afresh."""
    lines = []
    for each in labels:
        label = each.label
        listed = {"Declares": label.allergens, "May contain": label.traces, "Claims": label.claims}
        draws = [measurement.ledger.history.records[key] for key in each.draws]
        lines.append(
            {
                "name": each.product_name or "",
                "barcode": label.barcode,
                "queue": "spot",
                "condition": each.condition,
                "label": label.text,
                "stored": ", ".join(label.printed or label.tags),
                "warnings": "\n".join(f"{title}: {', '.join(tags)}" for title, tags in listed.items() if tags),
                "seen": _seen_on_product(measurement, label, each.condition, draws),
            }
        )
    shown = ("name", "barcode", "queue", "condition", "label", "stored", "warnings")
    return _content("spot", lines, shown, _FOR_DOUBTS, kind)


def _seen(ledger: Ledger, subjects: Sequence[Subject]) -> str:
    return seen_cell([record for subject in dict.fromkeys(subjects) for record in ledger.on(subject)])


def _seen_on_product(measurement: Measurement, label: Label, condition: str, draws: Sequence[Record] = ()) -> str:
    concerns = concerns_of(label, condition, measurement.knowledge, measurement.method)
    records = [*measurement.ledger.on_product(label.barcode, [condition]), *draws]
    return seen_cell(records, label.fingerprint, concerns)


def _content(
    title: str, lines: Sequence[Mapping[str, str]], shown: Sequence[str], choices: Choices, kind: str
) -> bytes:
    frame = pl.DataFrame(lines, schema=dict.fromkeys([*shown, *choices, "seen"], pl.String))
    return spreadsheets.content({title: frame}, kind, choices)
