"""Turns what the page asks to have saved into a request for the one saving path. `Asked` is in static/types.d.ts."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from workbench.curation.unplaced import unplaced_names
from workbench.deciding import families, giving_again
from workbench.deciding.outcome import Outcome
from workbench.deciding.products import Products
from workbench.deciding.requests import Curator, Decide, Draft, Kept, Request, Review, TakeBack
from workbench.deciding.submit import submit
from workbench.desk.guard import Guard
from workbench.desk.session import OTHER_VERSION, Desk
from workbench.errors import UsageError, WorkbenchError
from workbench.knowledge.rules import condition_name
from workbench.knowledge.when import when_tag
from workbench.log import kinds
from workbench.log.line_format import checked_text
from workbench.measurement.value import Measurement
from workbench.sheets.applying import SheetOutcome, submit_sheet

Asked = Mapping[str, Any]


@dataclass(frozen=True)
class Submission:
    asked: Asked
    desk: Desk
    measurement: Measurement
    curator: Curator

    def tried(self) -> Outcome | SheetOutcome:
        """What it would come to. Nothing is saved."""
        return self._submitted(None)

    def saved(self, guard: Guard) -> Outcome | SheetOutcome:
        if self.asked["action"] == "answer" and not _text(self.asked, "source"):
            raise UsageError("Not saved: an answer needs its source.", remedy="Say where you read it.")
        return self._submitted(guard)

    def variants(self) -> dict[str, list[str]]:
        """For each of its words, the other spellings that it may cover. A spelling goes with one word only."""
        if not self.asked.get("withVariants"):
            return {}
        words = _texts(self.asked, "tags")
        taken = set(words)
        found = {}
        for word in words:
            found[word] = [tag for tag in self.desk.variants(word, self.measurement) if tag not in taken]
            taken.update(found[word])
        return found

    def _submitted(self, guard: Guard | None) -> Outcome | SheetOutcome:
        if self.asked["action"] != "sheet":
            return self._submit(self._request(), guard)
        measurement = self.measurement
        return submit_sheet(
            self.desk.upload(self.asked["key"]).sheet(measurement),
            measurement.ledger,
            self.curator,
            Products(measurement.settings, measurement.catalog),
            measurement.condition,
            save=guard is not None,
            guard=guard,
        )

    def _submit(self, request: Request, guard: Guard | None = None) -> Outcome:
        products = Products(self.measurement.settings, self.measurement.catalog)
        return submit(request, self.measurement.ledger, self.curator, products, save=guard is not None, guard=guard)

    def _request(self) -> Request:
        asked = self.asked
        match asked["action"]:
            case "undo":
                return TakeBack(asked["key"])
            case "approve" | "reject":
                return Review([asked["key"]], asked["action"] == "approve", _text(asked, "note"))
            case "again":
                return Decide([self._again()])
            case "verdict":
                return Decide(self._verdicts())
            case "traces":
                chosen = _by_condition(asked).items()
                return Decide([self._draft(kinds.TraceVerdict(name, _text(own, "verdict"))) for name, own in chosen])
            case "aside":
                return Decide(self._set_aside())
            case "answer":
                return Decide([replace(self._draft(_answer(asked)), keeps=_untouched(asked, asked))])
            case "product":
                # The draft began as the correction that stood then. A colleague may have added to that since.
                began_from = _correction(asked, asked.get("began", {}))
                return Decide([replace(self._draft(_correction(asked, asked)), began_from=began_from)])
            case _:
                return Decide(self._on_words())

    def _draft(self, act: kinds.Choice) -> Draft:
        return Draft(act, _text(self.asked, "source"), _text(self.asked, "note"))

    def _on_words(self) -> list[Draft]:
        variants, left_out = self.variants(), _texts(self.asked, "leftOut")
        drafts = []
        for word in _texts(self.asked, "tags"):
            covered = [tag for tag in variants.get(word, ()) if tag not in left_out]
            drafts.append(self._draft(_on_word(self.asked, (word, *covered))))
        return drafts

    def _set_aside(self) -> list[Draft]:
        """Every rule of these names, whatever its condition."""
        names = [name for name in unplaced_names(self.measurement.knowledge) if name.tag in self.asked["tags"]]
        rules = dict.fromkeys((name.tag, rule.condition) for name in names for rule in name.rules)
        return [self._draft(kinds.SettingAside(tag, condition)) for tag, condition in rules]

    def _again(self) -> Draft:
        """Saying one side again is how a conflict is settled."""
        record = self.measurement.ledger.history.records.get(self.asked["key"])
        if record is None or not isinstance(record.act, kinds.Choice):
            raise WorkbenchError("That decision is no longer in the log.")
        return Draft(record.act, record.source, _text(self.asked, "note") or record.note, afresh=True)

    def _verdicts(self) -> list[Draft]:
        asked = self.asked
        is_new = bool(asked.get("newCondition"))
        when = when_tag(_text(asked, "when"))
        drafts = []
        for tag in _texts(asked, "tags"):
            scope = "self" if tag in asked.get("alone", ()) else _text(asked, "scope")
            for condition, given in _by_condition(asked).items():
                reason, portion = _text(given, "reason"), _text(given, "portion")
                act = kinds.IngredientVerdict(
                    tag, condition, _text(given, "verdict"), scope, reason=reason, portion=portion, when=when
                )
                draft = replace(self._draft(act), keeps=_untouched(asked, given), new_condition=is_new)
                drafts += self._with_ticks(draft, asked.get("ticks", {}).get(condition, {}))
        return drafts

    def _with_ticks(self, draft: Draft, ticks: Mapping[str, bool]) -> list[Draft]:
        """A ticked kind gets the verdict. One that is unticked keeps what it had, as a suspect does until ticked."""
        act, knowledge = draft.act, self.measurement.knowledge
        assert isinstance(act, kinds.IngredientVerdict)
        if act.scope != "family" or act.ingredient not in knowledge.taxonomy.entries:
            return [draft]
        members = knowledge.taxonomy.descendants(act.ingredient)
        ticked = {key for key in members if ticks.get(key) is True}
        unticked = {key for key in members if ticks.get(key) is False}
        left_out_so_far = giving_again.exceptions_now(act, self.measurement.ledger)
        left_out = unticked | {*left_out_so_far, *families.suspects_to_leave_out(act, knowledge)} - ticked
        act = replace(act, excepted=tuple(sorted(left_out)))
        drafts = [replace(draft, act=act, keeps=draft.keeps - {Kept.EXCEPTIONS})]
        if not ticked:
            return drafts
        # The family's verdict does not reach a kind that has a nearer rule, or that lies under one which is left out.
        after = self._submit(Decide(drafts)).approved.knowledge
        for member in sorted(ticked, key=lambda key: (len(knowledge.taxonomy.ancestors(key)), key)):
            if after.on([act.when]).rule_book.verdict(member, act.condition) != act.verdict:
                drafts.append(replace(draft, act=families.covering(act, member, after)))
        return drafts


def _on_word(asked: Asked, tags: tuple[str, ...]) -> kinds.Choice:
    local = bool(asked.get("local"))
    match asked["action"]:
        case "alias":
            return kinds.Alias(tags, _text(asked, "id"), local)
        case "add":
            return kinds.Addition(tags, (_text(asked, "id"),), local)
        case "split":
            parts, traces = _ids(asked, "parts"), bool(asked.get("traces"))
            if len(parts) < (1 if traces else 2):
                raise UsageError("Add each ingredient that the word names.")
            return kinds.Splitting(tags, parts, traces)
        case "ignore":
            return kinds.Ignoring(tags)
        case "filler":
            return kinds.Filling(tags)
        case "defer":
            return kinds.Deferral(tags, _text(asked, "until"))
        case _:
            raise UsageError(OTHER_VERSION)


def _answer(asked: Asked) -> kinds.ProductAnswer:
    return kinds.ProductAnswer(
        _text(asked, "barcode"),
        condition_name(_text(asked, "condition")),
        _text(asked, "answer"),
        reason=_text(asked, "reason"),
        portion=_text(asked, "portion"),
        fingerprint=_text(asked, "fingerprint"),
    )


def _correction(asked: Asked, changes: Asked) -> kinds.ProductCorrection:
    return kinds.ProductCorrection(
        _text(asked, "barcode"),
        added=_ids(changes, "added"),
        removed=_ids(changes, "removed"),
        incomplete=bool(changes.get("incomplete")),
        fingerprint=_text(asked, "fingerprint"),
    )


def _untouched(asked: Asked, given: Asked) -> frozenset[Kept]:
    """The page sends a box only once it has been typed in. The others keep what the earlier verdict had."""
    typed = {Kept.REASON: "reason" in given, Kept.PORTION: "portion" in given, Kept.SOURCE: "source" in asked}
    return frozenset({Kept.EXCEPTIONS, *(part for part, is_typed in typed.items() if not is_typed)})


def _by_condition(asked: Asked) -> dict[str, Asked]:
    """What is drafted for each condition."""
    drafted = {condition_name(checked_text("condition", name)): own for name, own in asked["verdicts"].items()}
    if not drafted or "" in drafted:
        raise UsageError("A verdict is for a condition.", remedy="Choose one, or add one.")
    return drafted


def _text(asked: Asked, field: str) -> str:
    return checked_text(field, asked.get(field, "")).strip()


def _texts(asked: Asked, field: str) -> tuple[str, ...]:
    return tuple(checked_text(field, each) for each in asked.get(field, ()))


def _ids(asked: Asked, field: str) -> tuple[str, ...]:
    """Of a list of ingredients that the page holds with their names."""
    return tuple(checked_text(field, each["id"]) for each in asked.get(field, ()))
