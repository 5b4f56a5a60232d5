"""Narrows the log to the decisions that bear on an ingredient, a product, a condition or some days."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime

from workbench import notices
from workbench.deciding.completing import nearest_ids
from workbench.deciding.products import Products
from workbench.errors import UsageError
from workbench.files import cells
from workbench.knowledge.placing import find_ingredient, name_tag
from workbench.knowledge.rules import condition_name
from workbench.log import kinds
from workbench.log.kinds import Record
from workbench.log.ledger import Ledger


@dataclass(frozen=True)
class _Things:
    """Words and ingredients, with the families whose verdicts they inherit."""

    own: frozenset[str]
    families: frozenset[str]

    @classmethod
    def of(cls, tags: Iterable[str], ledger: Ledger) -> "_Things":
        taxonomy = ledger.knowledge.taxonomy
        own = set(tags)
        for tag in list(own):
            own.update(taxonomy.ingredients_of(tag), taxonomy.traces_of(tag))
        families = {ancestor for key in own if key in taxonomy.entries for ancestor in taxonomy.ancestors(key)}
        return cls(frozenset(own), frozenset(families))

    def get_their_meaning_or_verdict_from(self, record: Record, ledger: Ledger) -> bool:
        act = record.act
        if isinstance(act, kinds.IngredientVerdict):
            ingredient = ledger.current_id(act.ingredient, record)
            return ingredient in self.own or (act.scope == "family" and ingredient in self.families)
        if isinstance(act, kinds.SettingAside):
            return act.rule in self.own
        if isinstance(act, kinds.Naming | kinds.Deferral):
            return any(tag in self.own or tag in self.families for tag in act.tags)
        return False


def in_days(records: Iterable[Record], since: date | str | None, until: date | str | None) -> list[Record]:
    """Both days are included."""
    first, last = _day("since", since or date.min), _day("until", until or date.max)
    if first > last:
        raise UsageError(f"The days from {first} until {last} run backwards.", remedy="Swap the two dates.")
    return [each for each in records if first <= each.at[:10] <= last]


def for_condition(records: Iterable[Record], condition: str, ledger: Ledger, shared_too: bool) -> list[Record]:
    """`shared_too` keeps the decisions that hold for every condition, such as an alias."""
    wanted = condition_name(condition)
    named = {getattr(each.act, "condition", "") for each in ledger.history.records.values()}
    if wanted not in named:
        # It refuses a condition that the rules do not know either.
        ledger.knowledge.conditions(condition)
    kept = (wanted, "") if shared_too else (wanted,)
    return [each for each in records if getattr(ledger.history.about(each).act, "condition", "") in kept]


def on_ingredient(records: Iterable[Record], spelled: str, ledger: Ledger) -> list[Record]:
    """Those that name it, give it a verdict, lead a word to it, or add it to a product or remove it from one."""
    taxonomy = ledger.knowledge.taxonomy
    ingredient = find_ingredient(spelled, taxonomy)
    things = _Things.of([spelled, name_tag(spelled), *filter(None, [ingredient])], ledger)
    found = []
    for record in records:
        decision = ledger.history.about(record)
        used = [ledger.current_id(key, decision) for key in kinds.ids_used(decision.act)]
        if isinstance(decision.act, kinds.ProductCorrection):
            used += [taxonomy.identify(tag) or tag for tag in decision.act.removed]
        if things.own.intersection(used) or things.get_their_meaning_or_verdict_from(decision, ledger):
            found.append(record)
    if not found and not ingredient and (nearest := nearest_ids(name_tag(spelled), taxonomy)):
        notices.warn(f"No ingredient is called {spelled!r}.", remedy=f"Did you mean {' or '.join(nearest)}?")
    return found


def on_product(records: Iterable[Record], barcode: str, ledger: Ledger, products: Products | None) -> list[Record]:
    """Those on the product itself. With a catalog, also those on the words and ingredients of today's label."""
    label = products.label(barcode) if products else None
    tags: list[str] = []
    has_traces = False
    if products and label:
        barcode = label.barcode
        for condition in ledger.knowledge.rule_book.conditions:
            judged = products.answer(barcode, condition, ledger.knowledge)
            tags += [*judged.contents.tags, *judged.contents.added, *judged.traces]
            tags += [concern.subject for concern in products.concerns(label, condition, ledger.knowledge)]
            has_traces = has_traces or bool(judged.traces)
    things = _Things.of(tags, ledger)

    found = []
    for record in records:
        decision = ledger.history.about(record)
        if isinstance(decision.act, kinds.OnProduct):
            bears_on_it = kinds.is_about(decision.act, barcode)
        elif isinstance(decision.act, kinds.TraceVerdict):
            bears_on_it = has_traces
        else:
            bears_on_it = things.get_their_meaning_or_verdict_from(decision, ledger)
        if bears_on_it:
            found.append(record)
    return found


def _day(name: str, given: date | str) -> str:
    if isinstance(given, datetime):
        given = given.date()
    if isinstance(given, date):
        return given.isoformat()
    try:
        days = set(cells.days(str(given).strip()).values())
    except cells.CellError:
        days = set()
    if len(days) != 1:
        raise UsageError(f"{name} cannot be read as one day: {given!r}.", remedy="Write it as YYYY-MM-DD.")
    return days.pop().isoformat()
