"""What the desk's page can ask for. A request that changes something answers with the new state."""

from collections.abc import Mapping
from dataclasses import asdict
from datetime import timedelta
from functools import cached_property
from pathlib import Path
from typing import Any

from workbench import months, notices
from workbench.analysis import explain, exporting, tables, wording
from workbench.analysis.preview import preview
from workbench.analysis.tables import named
from workbench.curation import saving
from workbench.curation.deciding import concerned
from workbench.curation.decision import Decision
from workbench.desk.session import Desk
from workbench.suggestions import Suggester

Answer = dict[str, Any]
_LEAST_CONFIDENCE = 0.01
_FOUND = 6
_DEFERRAL = timedelta(days=30)
_EXPORT_FOLDER = Path("exported-decisions")


class Requests:
    """Every public method is a request."""

    def __init__(self, desk: Desk) -> None:
        self._desk = desk

    @cached_property
    def _suggester(self) -> Suggester:
        return Suggester(self._desk.measurement.knowledge.taxonomy)

    def view(self, **changes: Any) -> Answer:
        if changes:
            self._desk.change(changes)
        return {"state": self._desk.state()}

    def select(self, tag: str) -> Answer:
        measurement = self._desk.measurement
        taxonomy = measurement.knowledge.taxonomy
        answer: Answer = {"tag": tag, "name": taxonomy.label(tag), "until": str(months.today() + _DEFERRAL)}
        if ingredient := taxonomy.identify(tag):
            relatives = explain.relatives(measurement.knowledge, ingredient).to_dicts()
            return answer | {
                "ingredient": ingredient,
                "relatives": relatives,
                "spellings": measurement.spellings(ingredient),
            }
        suggestions = [each for each in self._suggester.suggest(tag) if each.confidence >= _LEAST_CONFIDENCE]
        return answer | {
            # An entry that the suggester learned of may have been undone since.
            "suggestions": [
                asdict(each) | self._entry(each.id)
                for each in suggestions
                if each.id is None or each.id in taxonomy.entries
            ],
            "variants": explain.variants(measurement, tag),
        }

    def evidence(self, tag: str) -> Answer:
        measurement = self._desk.measurement
        with notices.collected() as warnings, notices.silenced():
            found = explain.explain(measurement, tag, self._desk.view.weight, limit=6)
        return {
            "products": found.products.to_dicts(),
            "neighbours": named(measurement, found.neighbours).to_dicts(),
            "warnings": warnings,
        }

    def find(self, text: str) -> Answer:
        return {"found": [self._entry(key) for key in self._desk.measurement.knowledge.taxonomy.search(text)[:_FOUND]]}

    def preview(self, **proposal: Any) -> Answer:
        decision = _decision(proposal)
        found = preview(self._desk.measurement, decision)
        stuck = found.completes == 0 and decision.action != "defer" and not self._desk.view.planned
        advice = "Plan order shows the gaps that complete answers together." if stuck else ""
        return {"effects": wording.effects(found, decision), "warnings": found.warnings, "advice": advice}

    def save(self, **proposal: Any) -> Answer:
        decision = _decision(proposal)
        self._desk.measurement = self._desk.measurement.decide(decision)
        knowledge = self._desk.measurement.knowledge
        subject = decision.ingredient or knowledge.taxonomy.identify(decision.tags[0])
        book = knowledge.rule_book
        lacking = [name for name in book.conditions if name not in book.verdicts(subject)]
        further = {"unscored": subject, "lacking": lacking} if subject and lacking and not decision.until else {}
        return self.view() | {"message": f"Saved. {decision}.", **further}

    def undo(self, key: str | None = None) -> Answer:
        measurement = self._desk.measurement
        outcome = saving.save(measurement.ledger, measurement.settings, saving.undoing(key))
        self._desk.measurement = measurement.under(outcome.ledger)
        undone = concerned(outcome)[0]
        return self.view() | {"message": f"Undone. {undone}.", "tag": (*undone.tags, undone.ingredient)[0]}

    def refresh(self) -> Answer:
        with notices.silenced():
            self._desk.measurement = self._desk.measurement.refresh()
        self.__dict__.pop("_suggester", None)
        return self.view() | {"message": f"Refreshed. {wording.scans(self._desk.measurement.scans)}"}

    def export(self) -> Answer:
        measurement = self._desk.measurement
        exporting.write(_EXPORT_FOLDER, measurement.ledger, measurement.settings, None, False)
        return {"message": f"Wrote taxonomy.json, rules.csv and summary.md to {_EXPORT_FOLDER.resolve()}."}

    def download(self, kind: str) -> Answer:
        measurement, view = self._desk.measurement, self._desk.view
        rows = named(measurement, measurement.queue(view.queue, view.weight, limit=None))
        return {"name": f"{view.queue}{kind}", "file": tables.queue_file(measurement, {view.queue: rows}, kind)}

    def _entry(self, key: str | None) -> Answer:
        if key is None:
            return {}
        taxonomy = self._desk.measurement.knowledge.taxonomy
        return {
            "id": key,
            "name": taxonomy.label(key),
            "parents": [taxonomy.label(up) for up in taxonomy.entries[key].parents],
        }


def _decision(proposal: Mapping[str, Any]) -> Decision:
    action, tag = proposal["action"], proposal["tag"]
    note = {"note": proposal.get("note", "").strip()}
    if action == "verdict":
        scope, source = proposal["scope"], proposal["source"].strip()
        return Decision.give_verdict(
            tag, proposal["verdict"], proposal["condition"], scope=scope, source=source, **note
        )
    arguments = {"alias": ["id"], "add": ["id"], "ignore": [], "defer": ["until"]}[action]
    decision: Decision = getattr(Decision, action)(
        tag, *map(proposal.get, arguments), variants=tuple(proposal.get("variants", ())), **note
    )
    return decision
