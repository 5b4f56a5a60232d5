"""Many products' labels in columns. Their text is searched once, whatever is decided afterwards."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from workbench.answers import texts
from workbench.answers.columns import MEANINGS, Column, Flags, Links, linked
from workbench.answers.evidence import Evidence
from workbench.answers.label import Label
from workbench.answers.names import stems_of
from workbench.answers.phrases import Role
from workbench.answers.reading import label_of
from workbench.knowledge.taxonomy import Taxonomy

_STATES_KEPT = 3


@dataclass(frozen=True, eq=False)
class EvidenceColumns:
    """The ingredients that the labels give in each way, under one taxonomy."""

    declared: tuple[Column, ...]
    in_text: Column
    traces: tuple[Column, ...]
    denied: Column


class _Part:
    """One part of the labels, with what its terms mean under a taxonomy."""

    def __init__(
        self, terms: pl.DataFrame, links: Links, interpret: Callable[[pl.DataFrame, Evidence], pl.DataFrame]
    ) -> None:
        self.terms, self.links, self.interpret = terms, links, interpret

    def updated(self, meanings: pl.DataFrame, changed: Iterable[str], evidence: Evidence) -> pl.DataFrame:
        """After some tags have changed their meaning, only the terms that hold their words are read again."""
        words = [" ".join(stems_of(tag)) for tag in changed]
        stale = self.terms.filter(pl.col("stems").str.contains_any(words))
        if stale.is_empty():
            return meanings
        kept = meanings.filter(~pl.col("term").is_in(stale["term"].implode()))
        return pl.concat([kept, self.interpret(stale, evidence)])


@dataclass(frozen=True, eq=False)
class _State:
    taxonomy: Taxonomy
    parts: dict[str, _Part]
    meanings: dict[str, pl.DataFrame]
    columns: EvidenceColumns


class Labels:
    """From rows as `Queries.labels` gives them. A product is known by its place among them."""

    def __init__(self, rows: pl.DataFrame) -> None:
        self.rows = rows
        # Under the latest taxonomies that were asked for. A preview goes back and forth between two.
        self._states: list[_State] = []

    def __reduce__(self) -> tuple[type, tuple[pl.DataFrame]]:
        return Labels, (self.rows,)

    def label(self, product: int) -> Label:
        return label_of(self.rows.row(product, named=True))

    @cached_property
    def has_text(self) -> Flags:
        return self.rows["ingredients_text"].str.contains(r"[^ \t\r\n]").fill_null(False).to_numpy()

    def has_any(self, column: str) -> Flags:
        """Whether each product has an item in a list, such as `printed`."""
        if column not in self._filled:
            longest_item = self.rows[column].list.eval(pl.element().str.len_bytes()).list.max()
            self._filled[column] = (longest_item > 0).fill_null(False).to_numpy()
        return self._filled[column]

    def under(self, evidence: Evidence) -> EvidenceColumns:
        taxonomy = evidence.taxonomy
        alike = [state for state in self._states if state.taxonomy.files is taxonomy.files]
        if not alike:
            parts = self._parts(evidence)
            meanings = {name: part.interpret(part.terms, evidence) for name, part in parts.items()}
        else:
            changes = [taxonomy.differing(state.taxonomy) for state in alike]
            changed, nearest = min(zip(changes, alike, strict=True), key=lambda pair: len(pair[0]))
            if not changed:
                return nearest.columns
            parts = nearest.parts
            meanings = {name: part.updated(nearest.meanings[name], changed, evidence) for name, part in parts.items()}
        state = _State(taxonomy, parts, meanings, _columns(parts, meanings))
        self._states = [state, *self._states][:_STATES_KEPT]
        return state.columns

    def _parts(self, evidence: Evidence) -> dict[str, _Part]:
        if self.has_text.any():
            text = _Part(*texts.split(self.rows["ingredients_text"], evidence.phrases), _in_text)
        else:
            # This spares building the lexicon.
            text = _listed(self.rows["tags"].clear(self.rows.height), _nothing_said)
        return {
            "text": text,
            "allergens": _listed(self.rows["allergens"], _in_allergens),
            "traces": _listed(self.rows["traces"], _in_allergens),
            "claims": _listed(self.rows["claims"], _in_claims),
        }

    @cached_property
    def _filled(self) -> dict[str, np.ndarray]:
        return {}


def _listed(lists: pl.Series, interpret: Callable[[pl.DataFrame, Evidence], pl.DataFrame]) -> _Part:
    tags, links = linked(lists)
    stems = pl.Series([" ".join(stems_of(tag)) for tag in tags], dtype=pl.String)
    return _Part(pl.DataFrame({"tag": tags, "stems": stems}).with_row_index("term"), links, interpret)


def _in_text(terms: pl.DataFrame, evidence: Evidence) -> pl.DataFrame:
    return texts.said(terms, evidence.phrases)


def _nothing_said(terms: pl.DataFrame, evidence: Evidence) -> pl.DataFrame:
    return pl.DataFrame(schema={**MEANINGS, "role": pl.Int8})


def _in_allergens(terms: pl.DataFrame, evidence: Evidence) -> pl.DataFrame:
    return _meanings(terms, evidence.in_allergen)


def _in_claims(terms: pl.DataFrame, evidence: Evidence) -> pl.DataFrame:
    return _meanings(terms, evidence.denied_by)


def _meanings(terms: pl.DataFrame, ingredients_of: Callable[[str], Iterable[str]]) -> pl.DataFrame:
    rows = [(term, each) for term, tag in terms.select("term", "tag").iter_rows() for each in ingredients_of(tag)]
    return pl.DataFrame(rows, MEANINGS, orient="row")


def _columns(parts: dict[str, _Part], meanings: dict[str, pl.DataFrame]) -> EvidenceColumns:
    def listed(name: str) -> Column:
        return Column(parts[name].links, meanings[name])

    def said(role: Role) -> Column:
        return Column(parts["text"].links, meanings["text"].filter(role=role.value).drop("role"))

    return EvidenceColumns(
        declared=(listed("allergens"), said(Role.DECLARED)),
        in_text=said(Role.INGREDIENT),
        traces=(listed("traces"), said(Role.TRACE)),
        denied=listed("claims"),
    )
