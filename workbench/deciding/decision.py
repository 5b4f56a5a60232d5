"""A curator's decision as programs make it and read it: one flat value for every kind."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from datetime import date

from workbench.knowledge.rules import condition_name
from workbench.log import lines
from workbench.log.kinds import Record


@dataclass(frozen=True, kw_only=True)
class Decision:
    """Make one with `alias`, `add`, `ignore`, `defer` or `give_verdict`. It has no field for a count."""

    id: str = field(default_factory=lines.new_id)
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

    def __post_init__(self) -> None:
        lines.typed(vars(self))

    @classmethod
    def alias(
        cls, tag: str, ingredient: str, *, variants: tuple[str, ...] = (), note: str = "", local: bool = False
    ) -> "Decision":
        """`tag` is another name for `ingredient`. A `local` one, such as a misspelling, is not offered upstream."""
        return cls(action="alias", tags=(tag, *variants), ingredient=ingredient, note=note, local=local)

    @classmethod
    def add(cls, tag: str, *parents: str, variants: tuple[str, ...] = (), note: str = "") -> "Decision":
        """`tag` is a new ingredient under `parents`."""
        return cls(action="add", tags=(tag, *variants), parents=parents, note=note)

    @classmethod
    def ignore(cls, tag: str, *, variants: tuple[str, ...] = (), note: str = "") -> "Decision":
        """`tag` is not an ingredient."""
        return cls(action="ignore", tags=(tag, *variants), note=note)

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
        scope: str = "family",
        source: str = "",
        note: str = "",
        excepted: Iterable[str] = (),
        except_suspects: bool = False,
    ) -> "Decision":
        return cls(
            action="verdict",
            ingredient=ingredient,
            verdict=verdict.strip().lower(),
            condition=condition_name(condition),
            scope=scope.strip().lower(),
            source=source,
            note=note,
            excepted=(excepted,) if isinstance(excepted, str) else tuple(excepted),
            except_suspects=except_suspects,
        )

    def __str__(self) -> str:
        return str(lines.typed(vars(self)).act)


_PUBLIC = {item.name for item in fields(Decision)}


def public(record: Record, status: str = "") -> Decision:
    return Decision(**{name: value for name, value in lines.flat(record).items() if name in _PUBLIC}, status=status)
