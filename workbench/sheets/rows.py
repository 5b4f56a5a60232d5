"""What a row of a sheet decides."""

import contextlib
import re
from collections.abc import Hashable, Sequence
from dataclasses import replace

from workbench.deciding import on_products
from workbench.deciding.decision import Decision, draft_of
from workbench.deciding.requests import Draft
from workbench.files import cells
from workbench.files.cells import CellError
from workbench.knowledge.caution import ANSWERS, VERDICTS
from workbench.knowledge.placing import find_ingredient, name_tag
from workbench.knowledge.products import Concern
from workbench.knowledge.rules import SCOPES
from workbench.knowledge.state import Knowledge
from workbench.language.tags import split_tag, tag_form
from workbench.log.kinds import Addition, Alias, Deferral, Record
from workbench.log.subjects import subjects_of
from workbench.sheets.filled import FILLED_IN, PREFILLED, Row, meant_condition

# Each action, with the cells that it can use beside `source` and `note`.
ACTIONS = {
    "alias": ("target", "local"),
    "add": ("target", "local"),
    "split": ("target", "traces"),
    "ignore": (),
    # The target is the word in the tag that is filler, if that is not the whole tag.
    "filler": ("target",),
    # A row that is put off may keep what was prefilled for its verdict.
    "defer": ("until", "condition", "scope", "except"),
    "verdict": (
        "verdict",
        "condition",
        "when",
        "scope",
        "except",
        "cover",
        "reason",
        "portion",
        "target",
        "new_condition",
    ),
    "aside": ("condition",),
    "traces": ("verdict", "condition"),
    "product": ("target", "remove", "incomplete"),
    "answer": ("answer", "verdict", "condition", "reason", "portion"),
}
# In the column `except`: the suspects are left out, as they are by default; and they are not.
SUSPECTS = "suspects"
NO_SUSPECTS = "none"
# An empty cell keeps what the earlier verdict has, so emptying that takes a word.
CLEAR = "clear"
# In the column `seen`: no decision stood on the row; and the start of its label's fingerprint.
NOTHING_SEEN = "nothing"
LABEL_SEEN = "label:"
# Then a mark for each concern that the product had, with colons between.
CONCERNS_SEEN = "concerns:"
_SEVERAL = re.compile(r"[,;|+\n]|\s+(?=[a-z]{2}:)")
_YES, _NO = ("yes", "y", "true", "1", "x"), ("", "no", "n", "false", "0")


class RowReader:
    """It remembers the rows so far, since one may build on another. A bad cell raises CellError."""

    def __init__(self, rows: Sequence[Row], knowledge: Knowledge, condition: str | None) -> None:
        self._knowledge = knowledge
        self._usual_condition = condition
        self._date_orders = _date_orders(rows)
        # The ingredient of each word that a row has named; and by subject, the first line on it, and what that says.
        self._named: dict[str, str] = {}
        self._said: dict[Hashable, tuple[int, Draft]] = {}

    def drafts(self, row: Row) -> list[Draft]:
        action = _action(row)
        _check_cells_fit(action, row)
        drafts = [draft_of(decision) for decision in self._decisions(action, row)]
        for draft in drafts:
            self._remember(draft, row.line)
        source, note = row["source"], row["note"]
        if source.lower() == CLEAR:
            source = ""
        seen, shown = _seen(row), _concerns_shown(row)
        return [replace(draft, source=source, note=note, seen=seen, concerns_shown=shown) for draft in drafts]

    def _decisions(self, action: str, row: Row) -> list[Decision]:
        match action:
            case "alias" | "add" | "split":
                return [self._naming(action, row)]
            case "ignore":
                return [Decision.ignore(_word(row))]
            case "filler":
                return [Decision.filler(_filler_word(row))]
            case "defer":
                return [Decision.defer(_tag(row), self._date(row["until"]))]
            case "verdict":
                return self._verdicts(row)
            case "aside":
                return self._asides(row)
            case "traces":
                verdict = _one_of("verdict", row["verdict"], VERDICTS)
                return [Decision.give_trace_verdict(verdict, name) for name in self._conditions(row)]
            case "product":
                return [self._correction(row)]
            case "answer":
                return self._answers(row)
        raise AssertionError(f"The action {action} has no reader.")

    def _remember(self, draft: Draft, line: int) -> None:
        act = draft.act
        subject: Hashable = act.tags if isinstance(act, Deferral) else subjects_of(act, lambda key: key)[0]
        first_line, first = self._said.setdefault(subject, (line, draft))
        if first != draft:
            raise CellError(f"line {first_line} decides the same thing another way. Keep one of the two.")
        if isinstance(act, (Alias, Addition)):
            self._named[act.tags[0]] = act.ingredient

    def _naming(self, action: str, row: Row) -> Decision:
        word, targets = _word(row), self._entries(row["target"])
        if action == "alias":
            if len(targets) != 1:
                raise CellError(f"'alias' needs one ingredient as its target, which is {cells.shown(row['target'])}.")
            return Decision.alias(word, targets[0], local=_is_yes(row, "local"))
        if action == "add":
            if not targets:
                raise CellError("'add' needs a parent as its target.")
            return Decision.add(word, *targets, local=_is_yes(row, "local"))
        if not targets:
            raise CellError("'split' needs its ingredients as its target.")
        if len(targets) == 1 and not _is_yes(row, "traces"):
            raise CellError(
                f"'split' needs two or more ingredients, with commas between, but has {cells.shown(row['target'])}."
            )
        return Decision.split(word, *targets, traces=_is_yes(row, "traces"))

    def _verdicts(self, row: Row) -> list[Decision]:
        ingredient = self._entry(_tag(row))
        if row["target"] and self._entry(row["target"]) != ingredient:
            raise CellError(
                f"a verdict is given to the row's tag, but its target is {cells.shown(row['target'])}. Empty that."
            )
        scope = None
        if row["scope"]:
            scope = _one_of("scope", row["scope"], SCOPES)
        listed = [part.strip() for part in _SEVERAL.split(row["except"])]
        members = ",".join(part for part in listed if part.lower() not in (SUSPECTS, NO_SUSPECTS, CLEAR))
        decisions = []
        for condition, verdict in self._verdicts_by_condition(row).items():
            own = row.by_condition.get(condition, {})
            texts = {part: own.get(part) or row[part] for part in ("reason", "portion", "source")}
            cleared = [part for part, cell in texts.items() if cell.lower() == CLEAR]
            texts |= dict.fromkeys(cleared, "")
            if row["except"].lower() in (CLEAR, NO_SUSPECTS):
                cleared.append("exceptions")
            decision = Decision.give_verdict(
                ingredient,
                _one_of("verdict", verdict, VERDICTS),
                condition,
                scope=scope,
                excepted=self._entries(members),
                except_suspects=NO_SUSPECTS not in map(str.lower, listed),
                reason=texts["reason"],
                portion=texts["portion"],
                cover=_is_yes(row, "cover"),
                clear=cleared,
                when=row["when"],
                new_condition=_is_yes(row, "new_condition"),
            )
            decisions.append(decision)
        return decisions

    def _verdicts_by_condition(self, row: Row) -> dict[str, str]:
        verdicts = {name: own["verdict"] for name, own in row.by_condition.items() if "verdict" in own}
        if row["verdict"] or not verdicts:
            for name in self._conditions(row):
                if verdicts.setdefault(name, row["verdict"]).lower() != row["verdict"].lower():
                    raise CellError(f"it gives {name} two verdicts, {row['verdict']} and {verdicts[name]}. Keep one.")
        lacking = [name for name in row.by_condition if name not in verdicts]
        if lacking:
            raise CellError(f"it has a reason or a portion for {lacking[0]}, but no verdict.")
        return verdicts

    def _asides(self, row: Row) -> list[Decision]:
        """With no condition, it is every rule of that name."""
        name = name_tag(_tag(row))
        conditions: Sequence[str] = self._knowledge.rule_book.unplaced_conditions(name)
        if row["condition"]:
            conditions = self._conditions(row)
        if not conditions:
            raise CellError("no rule of that name is waiting to be placed, so none can be set aside.")
        return [Decision.set_aside(name, condition) for condition in conditions]

    def _correction(self, row: Row) -> Decision:
        removed = [_lowered(part.strip()) for part in _SEVERAL.split(row["remove"]) if part.strip()]
        # A stored tag need not be an ingredient, so only a name without a prefix is looked up.
        removed = [part if split_tag(part)[0] else self._entry(part) for part in removed]
        decision = Decision.correct_product(
            _barcode(row), add=self._entries(row["target"]), remove=removed, incomplete=_is_yes(row, "incomplete")
        )
        return replace(decision, fingerprint=_label_seen(row))

    def _answers(self, row: Row) -> list[Decision]:
        if row["answer"] and row["verdict"] and row["answer"].lower() != row["verdict"].lower():
            raise CellError(f"the answer is {row['answer']}, but the verdict is {row['verdict']}. Keep one.")
        answer = _one_of("answer", row["answer"] or row["verdict"], ANSWERS)
        cleared = [part for part in ("reason", "portion") if row[part].lower() == CLEAR]
        reason, portion = ("" if part in cleared else row[part] for part in ("reason", "portion"))
        decisions = [
            Decision.give_answer(_barcode(row), answer, name, reason=reason, portion=portion, clear=cleared)
            for name in self._conditions(row)
        ]
        return [replace(decision, fingerprint=_label_seen(row)) for decision in decisions]

    def _conditions(self, row: Row) -> list[str]:
        known = self._knowledge.rule_book.conditions
        cell = meant_condition(row["condition"] or self._usual_condition or "", known)
        if not cell:
            raise CellError("it needs a condition. Fill in the column condition.")
        if cell in known:
            return [cell]
        several = [meant_condition(part, known) for part in re.split("[,;|]", cell) if part.strip()]
        unknown = [name for name in several if name not in known]
        if len(several) > 1 and unknown:
            raise CellError(f"{cells.shown(cell)} lists several conditions, but no rule is about {unknown[0]}.")
        return several

    def _entries(self, cell: str) -> list[str]:
        if not cell:
            return []
        whole = self._entry(cell)
        if whole in self._knowledge.taxonomy.entries:
            return [whole]
        return [self._entry(part.strip()) for part in _SEVERAL.split(cell) if part.strip()]

    def _entry(self, spelled: str) -> str:
        """By its id or its name. What is neither is left as it is, for the saving to refuse."""
        taxonomy = self._knowledge.taxonomy
        spelled = _lowered(spelled)
        if spelled in taxonomy.entries:
            return spelled
        return self._named.get(spelled) or find_ingredient(spelled, taxonomy) or spelled

    def _date(self, cell: str) -> str:
        readings = cells.days(cell)
        days = {day for order, day in readings.items() if order in self._date_orders} or set(readings.values())
        if len(days) > 1:
            raise CellError(f"the date {cell} is ambiguous: the day or the month could come first. Write YYYY-MM-DD.")
        return days.pop().isoformat()


def _action(row: Row) -> str:
    action = row["action"].lower()
    if action not in ACTIONS:
        raise CellError(f"the action is {cells.shown(row['action'])}. Expected {', '.join(ACTIONS)}, or nothing.")
    # There it is the rule that is about no ingredient. Ignoring its word on every label would be far more.
    if action == "ignore" and row["queue"] == "rules":
        return "aside"
    return action


def _check_cells_fit(action: str, row: Row) -> None:
    """A cell that would be passed over may hold what its author really meant."""
    usable = {*ACTIONS[action], "source", "note"}
    if row["queue"] not in ("", "unnamed", "read"):
        usable.update(PREFILLED)
    stray = [(name, row[name]) for name in FILLED_IN if row[name] and name not in usable]
    if action != "verdict":
        stray += [(part, cell) for own in row.by_condition.values() for part, cell in own.items()]
    if not stray:
        return
    column, cell = stray[0]
    remedy = "Empty that cell, or change the action."
    if column == "verdict" and action in ("alias", "add"):
        remedy = f"A row has one action. Give the verdict in a row of its own, below this {action}."
    raise CellError(f"'{action}' cannot use the {column} {cells.shown(cell)}. {remedy}")


def _tag(row: Row) -> str:
    tag = _lowered(row["tag"])
    if not tag:
        raise CellError("the tag is empty.")
    return tag


def _filler_word(row: Row) -> str:
    """A target with no prefix is in the language of the tag."""
    if not row["target"]:
        return _word(row)
    language, word = split_tag(row["target"].lower())
    return tag_form(language or split_tag(_word(row))[0] or "en", word)


def _word(row: Row) -> str:
    tag = _tag(row)
    if row["queue"] == "doubts":
        raise CellError("this row is a product. Its action is answer or product.")
    if " " in tag and not split_tag(tag)[0]:
        raise CellError(f"{cells.shown(tag)} is a name, and not a tag. Give it as the queue does, such as en:sea-salt.")
    return tag


def _barcode(row: Row) -> str:
    return cells.barcode(row["barcode"] or row["tag"])


def _lowered(cell: str) -> str:
    """A real tag can hold capitals, but its prefix never does: those were put there by a hand or a spreadsheet."""
    has_capital_prefix = split_tag(cell.lower())[0] and not split_tag(cell)[0]
    return cell.lower() if has_capital_prefix else cell


def _one_of(column: str, cell: str, allowed: Sequence[str]) -> str:
    if cell.lower() not in allowed:
        raise CellError(f"the {column} is {cells.shown(cell)}. Expected {', '.join(allowed[:-1])} or {allowed[-1]}.")
    return cell.lower()


def _is_yes(row: Row, column: str) -> bool:
    cell = row[column].lower()
    if cell not in (*_YES, *_NO):
        raise CellError(f"the column {column} holds {cells.shown(row[column])}. Expected yes, no, or nothing.")
    return cell in _YES


def seen_cell(records: Sequence[Record], fingerprint: str = "", concerns: Sequence[Concern] = ()) -> str:
    """What a row is written in sight of. It never looks like a number, which a spreadsheet would change."""
    marks = [f"id:{each.id}" for each in records]
    if fingerprint:
        marks.append(LABEL_SEEN + fingerprint[:12])
        marks.append(CONCERNS_SEEN + ":".join(map(on_products.mark, concerns)))
    return " ".join(marks) or NOTHING_SEEN


def _seen(row: Row) -> frozenset[str] | None:
    """The decisions that stood on it when the sheet was written. None for a row that was made by hand."""
    if row["seen"] or row["queue"]:
        return frozenset(re.split(r"[\s,;:]+", row["seen"].lower()))
    return None


def _concerns_shown(row: Row) -> frozenset[str] | None:
    """None where the sheet does not say."""
    for word in row["seen"].lower().split():
        if word.startswith(CONCERNS_SEEN):
            return frozenset(word.removeprefix(CONCERNS_SEEN).split(":"))
    return None


def _label_seen(row: Row) -> str:
    marks = [word for word in row["seen"].lower().split() if word.startswith(LABEL_SEEN)]
    return marks[0].removeprefix(LABEL_SEEN) if marks else ""


def _date_orders(rows: Sequence[Row]) -> set[str]:
    """One date such as 25/03/2030 tells how the whole sheet writes them."""
    orders = {"day first", "month first"}
    for row in rows:
        if row["action"].lower() == "defer":
            with contextlib.suppress(CellError):
                orders &= cells.days(row["until"]).keys()
    return orders
