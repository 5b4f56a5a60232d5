"""The public face of a decision: one flat value for every kind. Inside the package, each kind has its own type."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields
from datetime import date

from workbench.deciding.outcome import Outcome
from workbench.deciding.requests import Decide, Draft, Kept
from workbench.errors import UsageError
from workbench.knowledge.rules import condition_name
from workbench.knowledge.when import when_tag
from workbench.log import line_format, statuses
from workbench.log.kinds import Choice, Record


@dataclass(frozen=True, kw_only=True)
class Decision:
    """Make one with a class method, such as `alias` or `give_verdict`. It has no field for a count."""

    id: str = field(default_factory=line_format.new_id)
    # When it was saved, in UTC.
    at: str = ""
    curator: str = ""
    action: str
    # The word, then the spelling variants that the decision also covers.
    tags: tuple[str, ...] = ()
    ingredient: str = ""
    parents: tuple[str, ...] = ()
    until: str = ""
    condition: str = ""
    verdict: str = ""
    scope: str = ""
    source: str = ""
    note: str = ""
    undoes: str = ""
    # The members that a family verdict leaves out. Saving adds the suspects to them, if that is asked for.
    excepted: tuple[str, ...] = ()
    except_suspects: bool = False
    local: bool = False
    batch: str = ""
    # What has become of it: `standing`, `superseded`, `proposed`, `conflict`, `unapplied`, `undone` or `rejected`.
    status: str = field(default="", compare=False)
    # Of a verdict. `cover` gives it, in the same batch, to the members that would stay less cautious.
    reason: str = ""
    portion: str = ""
    cover: bool = False
    # What a verdict does not keep of the one that it replaces, and whether its condition is meant to be new.
    clear: tuple[str, ...] = ()
    new_condition: bool = False
    # Of a split.
    parts: tuple[str, ...] = ()
    traces: bool = False
    # Of a decision on a product. Saving fills in the fingerprint of its label.
    barcode: str = ""
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    incomplete: bool = False
    answer: str = ""
    fingerprint: str = ""
    # The name of a rule that is set aside.
    rule: str = ""
    # The claim or the category that a product must have for a verdict to hold.
    when: str = ""

    def __post_init__(self) -> None:
        line_format.typed(vars(self))
        unknown = [part for part in self.clear if part not in list(Kept)]
        if unknown:
            raise UsageError(f"A verdict has no {unknown[0]!r} to clear. Expected {', '.join(Kept)}.")

    @classmethod
    def alias(
        cls, tag: str, ingredient: str, *, variants: tuple[str, ...] = (), note: str = "", local: bool = False
    ) -> "Decision":
        """`tag` is another name for `ingredient`. A `local` one, such as a misspelling, is not offered upstream."""
        return cls(action="alias", tags=(tag, *variants), ingredient=ingredient, note=note, local=local)

    @classmethod
    def add(
        cls, tag: str, *parents: str, variants: tuple[str, ...] = (), note: str = "", local: bool = False
    ) -> "Decision":
        """`tag` is a new ingredient under `parents`."""
        return cls(action="add", tags=(tag, *variants), parents=parents, note=note, local=local)

    @classmethod
    def ignore(cls, tag: str, *, variants: tuple[str, ...] = (), note: str = "") -> "Decision":
        """`tag` is not an ingredient."""
        return cls(action="ignore", tags=(tag, *variants), note=note)

    @classmethod
    def filler(cls, word: str, *, variants: Iterable[str] = (), note: str = "") -> "Decision":
        """`word`, as a tag such as en:heirloom, never changes a food, so other words are read without it."""
        return cls(action="filler", tags=(word, *variants), note=note)

    @classmethod
    def split(
        cls, tag: str, *parts: str, traces: bool = False, variants: tuple[str, ...] = (), note: str = ""
    ) -> "Decision":
        """`tag` is all of `parts`. With `traces`, it is a warning that the product may contain them."""
        return cls(action="split", tags=(tag, *variants), parts=parts, traces=traces, note=note)

    @classmethod
    def defer(cls, tag: str, until: date | str, *, variants: tuple[str, ...] = (), note: str = "") -> "Decision":
        """Hide a queue row until a date. It is still a gap."""
        return cls(action="defer", tags=(tag, *variants), until=str(until), note=note)

    @classmethod
    def give_verdict(
        cls,
        ingredient: str,
        verdict: str,
        condition: str,
        *,
        scope: str | None = None,
        source: str = "",
        note: str = "",
        excepted: Iterable[str] = (),
        except_suspects: bool = False,
        reason: str = "",
        portion: str = "",
        cover: bool = False,
        clear: Iterable[str] = (),
        new_condition: bool = False,
        when: str = "",
    ) -> "Decision":
        """`reason` and `portion` are text for the app to show. The scope is `family` for a first verdict.

        It keeps the reason, portion, source, exceptions and scope of the verdict that it replaces, unless it gives its
        own, or names them in `clear`. When the verdict itself changes, only the exceptions stay.

        With `when`, it holds only on products that have that claim or category, and the plain verdict stays.
        """
        cleared = [part.strip().lower() for part in one_or_several(clear)]
        if scope is not None:
            cleared.append(Kept.SCOPE)
        return cls(
            action="verdict",
            ingredient=ingredient,
            verdict=verdict.strip().lower(),
            condition=condition_name(condition),
            scope=(scope or "family").strip().lower(),
            source=source,
            note=note,
            excepted=one_or_several(excepted),
            except_suspects=except_suspects,
            reason=reason.strip(),
            portion=portion.strip(),
            cover=cover,
            clear=tuple(cleared),
            new_condition=new_condition,
            when=when_tag(when),
        )

    @classmethod
    def give_trace_verdict(cls, verdict: str, condition: str, *, source: str = "", note: str = "") -> "Decision":
        """The least that a product gets when it may contain something to avoid."""
        return cls(
            action="traces",
            verdict=verdict.strip().lower(),
            condition=condition_name(condition),
            source=source,
            note=note,
        )

    @classmethod
    def correct_product(
        cls,
        barcode: str,
        *,
        add: Iterable[str] = (),
        remove: Iterable[str] = (),
        incomplete: bool = False,
        source: str = "",
        note: str = "",
    ) -> "Decision":
        """The product also has the ingredients `add`, lacks the tags `remove`, or has an incomplete label."""
        return cls(
            action="product",
            barcode=str(barcode).strip(),
            added=one_or_several(add),
            removed=one_or_several(remove),
            incomplete=incomplete,
            source=source,
            note=note,
        )

    @classmethod
    def give_answer(
        cls,
        barcode: str,
        answer: str,
        condition: str,
        *,
        source: str = "",
        note: str = "",
        reason: str = "",
        portion: str = "",
        clear: Iterable[str] = (),
    ) -> "Decision":
        """A person has read this product's label, and gives its answer.

        `reason` and `portion` are text for the app to show. The same answer given again keeps those of the earlier one,
        unless it gives its own or names them in `clear`.
        """
        return cls(
            action="answer",
            barcode=str(barcode).strip(),
            answer=answer.strip().lower(),
            reason=reason.strip(),
            portion=portion.strip(),
            clear=one_or_several(clear),
            condition=condition_name(condition),
            source=source,
            note=note,
        )

    @classmethod
    def set_aside(cls, rule: str, condition: str, *, note: str = "") -> "Decision":
        """The rule of this name, which is not placed, is about no ingredient."""
        return cls(action="aside", rule=rule, condition=condition_name(condition), note=note)

    def __str__(self) -> str:
        return str(line_format.typed(vars(self)).act)


_PUBLIC = {item.name for item in fields(Decision)}


def one_or_several(given: Iterable[str]) -> tuple[str, ...]:
    if isinstance(given, str):
        return (given,)
    return tuple(given)


def draft_of(decision: Decision) -> Draft:
    expected = "Expected a Decision, such as Decision.alias(tag, ingredient)."
    if not isinstance(decision, Decision):
        raise UsageError(expected)
    act = line_format.typed(vars(decision)).act
    if not isinstance(act, Choice):
        raise UsageError(expected)
    return Draft(
        act,
        decision.source,
        decision.note,
        except_suspects=decision.except_suspects,
        cover=decision.cover,
        keeps=frozenset(part for part in Kept if part not in decision.clear),
        new_condition=decision.new_condition,
    )


def request_for(decisions: Decision | Sequence[Decision]) -> Decide:
    """Several are one batch."""
    if not isinstance(decisions, (list, tuple)):
        return Decide([draft_of(decisions)])  # type: ignore[arg-type]
    return Decide([draft_of(each) for each in decisions])


def public(record: Record, status: str = "") -> Decision:
    values = {name: value for name, value in line_format.flat(record).items() if name in _PUBLIC}
    return Decision(**values, status=str(status))


def concerned(outcome: Outcome) -> list[Decision]:
    """The decisions that were made, undone or reviewed, as they now stand."""
    ledger = outcome.ledger
    records = [ledger.history.about(each) for each in outcome.records]
    return [public(record, status) for record, status in statuses.of(ledger, records)]
