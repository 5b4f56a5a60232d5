"""Many products' labels in columns. What has been read of them is kept, whatever is decided afterwards."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from workbench.answers.bulk.columns import Column, Flags, Links, linked
from workbench.answers.evidence import Evidence
from workbench.answers.label import Label
from workbench.answers.names import stems_of
from workbench.answers.phrases import Role
from workbench.answers.reading import label_of
from workbench.knowledge.taxonomy import Taxonomy

# A preview goes back and forth between taxonomies.
_TAXONOMIES_KEPT = 3
_SAID = pl.Schema({"term": pl.UInt32, "ingredient": pl.String, "role": pl.Int8})
_READ = pl.Schema({"term": pl.UInt32, "stems": pl.String})
# Reads some terms, and gives frames of those two kinds.
Interpreter = Callable[[pl.DataFrame, Evidence], tuple[pl.DataFrame, pl.DataFrame]]


@dataclass(frozen=True, eq=False)
class EvidenceColumns:
    """The ingredients that the labels give in each way, under one taxonomy."""

    declared: tuple[Column, ...]
    in_text: Column
    traces: tuple[Column, ...]
    denied: Column


@dataclass(frozen=True, eq=False)
class _Part:
    """One part of the labels, with what those of its terms that have been read say."""

    terms: pl.DataFrame
    links: Links
    interpret: Interpreter
    said: pl.DataFrame
    read: pl.DataFrame

    @classmethod
    def unread(cls, terms: pl.DataFrame, links: Links, interpret: Interpreter) -> "_Part":
        return cls(terms, links, interpret, pl.DataFrame(schema=_SAID), pl.DataFrame(schema=_READ))

    def forgetting(self, changed: Collection[str]) -> "_Part":
        """Without the terms that hold the words of these tags, whose meaning has changed."""
        if not changed:
            return self
        is_stale = self.read["stems"].str.contains_any([" ".join(stems_of(tag)) for tag in changed])
        if not is_stale.any():
            return self
        stale = self.read["term"].filter(is_stale).implode()
        return replace(self, said=self.said.filter(~pl.col("term").is_in(stale)), read=self.read.filter(~is_stale))

    def reading(self, wanted: Flags | bool, evidence: Evidence) -> "_Part":
        unread = np.ones(self.terms.height, bool)
        unread[self.read["term"].to_numpy()] = False
        if not (unread & wanted).any():
            return self
        said, read = self.interpret(self.terms.filter(unread & wanted), evidence)
        return replace(self, said=pl.concat([self.said, said]), read=pl.concat([self.read, read]))

    @cached_property
    def columns(self) -> dict[Role, Column]:
        return {role: Column(self.links, self.said.filter(role=role.value).drop("role")) for role in Role}


@dataclass(frozen=True, eq=False)
class _Parts:
    taxonomy: Taxonomy
    text: _Part
    allergens: _Part
    traces: _Part
    claims: _Part


class Labels:
    """From rows as `Queries.labels` gives them. A product is known by its place among them."""

    def __init__(self, rows: pl.DataFrame) -> None:
        self.rows = rows
        self._filled: dict[str, Flags] = {}
        self._latest: list[_Parts] = []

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

    def under(self, evidence: Evidence, answered: Flags) -> EvidenceColumns:
        """A recipe can only tell against an `ok` or a `limit`, so it is read only on the products that have one."""
        old, changed = self._nearest(evidence)
        links = old.text.links
        wanted = ~old.text.terms["only_recipe"].to_numpy()
        wanted[links.term[answered[links.product]]] = True
        new = _Parts(
            evidence.taxonomy,
            text=old.text.forgetting(changed).reading(wanted, evidence),
            allergens=old.allergens.forgetting(changed).reading(True, evidence),
            traces=old.traces.forgetting(changed).reading(True, evidence),
            claims=old.claims.forgetting(changed).reading(True, evidence),
        )
        # With no change of meaning, the new parts hold all that the old ones did.
        others = [parts for parts in self._latest if changed or parts is not old]
        self._latest = [new, *others][:_TAXONOMIES_KEPT]
        return EvidenceColumns(
            declared=(new.allergens.columns[Role.DECLARED], new.text.columns[Role.DECLARED]),
            in_text=new.text.columns[Role.INGREDIENT],
            traces=(new.traces.columns[Role.TRACE], new.text.columns[Role.TRACE]),
            denied=new.claims.columns[Role.ABSENT],
        )

    def _nearest(self, evidence: Evidence) -> tuple[_Parts, set[str]]:
        """What was read under the likest taxonomy, and the tags that have changed their meaning since."""
        taxonomy = evidence.taxonomy
        alike = [parts for parts in self._latest if parts.taxonomy.files is taxonomy.files]
        if alike:
            changes = [(parts, taxonomy.differing(parts.taxonomy)) for parts in alike]
            return min(changes, key=lambda pair: len(pair[1]))
        unread = _Parts(
            taxonomy,
            text=self._text(evidence),
            allergens=_listed(self.rows["allergens"], Evidence.in_allergen, Role.DECLARED),
            traces=_listed(self.rows["traces"], Evidence.in_allergen, Role.TRACE),
            claims=_listed(self.rows["claims"], Evidence.denied_by, Role.ABSENT),
        )
        return unread, set()

    def _text(self, evidence: Evidence) -> _Part:
        if self.has_text.any():
            terms, links = evidence.phrases.split(self.rows["ingredients_text"])
        else:
            # This spares building the lexicon.
            terms = pl.DataFrame(schema={"only_recipe": pl.Boolean})
            links = Links(np.zeros(0, np.int32), np.zeros(0, np.int32), self.rows.height, 0)
        return _Part.unread(terms, links, lambda terms, evidence: evidence.phrases.said(terms))


def _listed(lists: pl.Series, ingredients_of: Callable[[Evidence, str], Iterable[str]], role: Role) -> _Part:
    def interpret(terms: pl.DataFrame, evidence: Evidence) -> tuple[pl.DataFrame, pl.DataFrame]:
        said = [(term, each, role.value) for term, tag in terms.rows() for each in ingredients_of(evidence, tag)]
        read = [(term, " ".join(stems_of(tag))) for term, tag in terms.rows()]
        return pl.DataFrame(said, _SAID, orient="row"), pl.DataFrame(read, _READ, orient="row")

    tags, links = linked(lists)
    return _Part.unread(tags.to_frame("tag").with_row_index("term"), links, interpret)
