"""Many products' labels in columns. What has been read of them is kept, whatever is decided afterwards."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl

from workbench.answers.bulk.columns import Flags, LabelColumn, Links, Places, linked
from workbench.answers.doubts import CLOSED_SENTENCE, FIELD_LENGTHS, FULL_STOP, LOST_LETTER, LOST_LETTER_IN_ASCII
from workbench.answers.evidence import Evidence, Said
from workbench.answers.label import Label
from workbench.answers.reading import label_of
from workbench.knowledge.taxonomy import Taxonomy
from workbench.language.tags import split_tag
from workbench.reader.index import stems_of
from workbench.reader.stretches import Standing
from workbench.sources.scans import KEY

# A preview goes back and forth between taxonomies.
_TAXONOMIES_KEPT = 3
_SAID = pl.Schema(
    {"term": pl.UInt32(), "ingredient": pl.String(), "standing": pl.String(), "owners": pl.List(pl.String)}
)
# The `balance` is the number of a term's words that were read, less those that were not.
_READ = pl.Schema({"term": pl.UInt32, "stems": pl.String, "balance": pl.Int32, "declares_unread": pl.Boolean})
# Reads some terms, and gives frames of those two kinds.
Interpreter = Callable[[pl.DataFrame, Evidence], tuple[pl.DataFrame, pl.DataFrame]]


@dataclass(frozen=True, eq=False)
class EvidenceColumns:
    """The ingredients that the labels give in each way, under one taxonomy."""

    declared: tuple[LabelColumn, ...]
    in_text: LabelColumn
    traces: tuple[LabelColumn, ...]
    denied: LabelColumn
    # For each product: whether its label could not be read, and whether its text breaks off.
    unread: Flags
    cut: Flags


@dataclass(frozen=True, eq=False)
class _Part:
    """One part of the labels, with what those of its terms that have been read say."""

    terms: pl.DataFrame
    links: Links
    interpret: Interpreter
    said: pl.DataFrame
    read: pl.DataFrame

    @classmethod
    def not_yet_read(cls, terms: pl.DataFrame, links: Links, interpret: Interpreter) -> "_Part":
        return cls(terms, links, interpret, pl.DataFrame(schema=_SAID), pl.DataFrame(schema=_READ))

    def forgetting(self, changed: Collection[str]) -> "_Part":
        """Without the terms that hold the words of these tags, whose meaning has changed."""
        if not changed:
            return self
        is_stale = self.read["stems"].str.contains_any(list(map(_stems_of_tag, changed)))
        if not is_stale.any():
            return self
        stale = self.read["term"].filter(is_stale).implode()
        return replace(self, said=self.said.filter(~pl.col("term").is_in(stale)), read=self.read.filter(~is_stale))

    def reading(self, wanted: Flags | bool, evidence: Evidence) -> "_Part":
        waiting = np.ones(self.terms.height, bool)
        waiting[self.read["term"].to_numpy()] = False
        if not (waiting & wanted).any():
            return self
        said, read = self.interpret(self.terms.filter(waiting & wanted), evidence)
        return replace(self, said=pl.concat([self.said, said]), read=pl.concat([self.read, read]))

    @cached_property
    def columns(self) -> dict[Standing, LabelColumn]:
        said = self.said
        return {each: LabelColumn(self.links, said.filter(standing=each.value).drop("standing")) for each in Standing}

    @cached_property
    def unread(self) -> Flags:
        """For each product, whether most of its words are unread, or something that it declares is."""
        return (self._totals("balance") < 0) | (self._totals("declares_unread") > 0)

    def _totals(self, column: str) -> np.ndarray:
        of_terms = np.zeros(self.terms.height, np.int32)
        of_terms[self.read["term"].to_numpy()] = self.read[column].to_numpy()
        if not of_terms.any():
            return np.zeros(self.links.products)
        return np.bincount(self.links.product, of_terms[self.links.term], self.links.products)


@dataclass(frozen=True, eq=False)
class _Parts:
    taxonomy: Taxonomy
    text: _Part
    allergens: _Part
    traces: _Part
    claims: _Part
    # For each product, whether its text breaks off.
    cut: Flags


class Labels:
    """From rows as `Queries.labels` gives them. A product is known by its place among them."""

    def __init__(self, rows: pl.DataFrame) -> None:
        self.rows = rows
        self._filled: dict[str, Flags] = {}
        self._latest: list[_Parts] = []
        self._groups: dict[frozenset[str], list[LabelGroup]] = {}

    def __reduce__(self) -> tuple[type, tuple[pl.DataFrame]]:
        return Labels, (self.rows,)

    def label(self, product: int) -> Label:
        return label_of(self.rows.row(product, named=True))

    def grouped_by(self, tags: Collection[str]) -> list["LabelGroup"]:
        """The products that have some of these tags among their claims and categories, by which ones they have."""
        key = frozenset(tags)
        if key not in self._groups:
            # A group that stays the same keeps what has been read of its labels.
            earlier = {group.places.tobytes(): group.labels for own in self._groups.values() for group in own}
            groups = []
            for had, products in _having(self.rows, key).iter_rows():
                places = np.array(products, np.int64)
                groups.append(LabelGroup(had, places, earlier.get(places.tobytes()) or Labels(self.rows[places])))
            # A preview goes back and forth between two sets of tags.
            self._groups = dict(list(self._groups.items())[-1:]) | {key: groups}
            return groups
        return self._groups[key]

    @cached_property
    def product_keys(self) -> pl.Series:
        """What `product_key` gives for each barcode."""
        return self.rows.select(KEY).to_series().replace("", "0")

    @cached_property
    def has_text(self) -> Flags:
        return self.rows["ingredients_text"].str.contains(r"[^ \t\r\n]").fill_null(False).to_numpy()

    @cached_property
    def _has_lost_a_letter(self) -> Flags:
        text = self.rows["ingredients_text"].str
        lost_in_ascii = text.contains(LOST_LETTER_IN_ASCII) & (text.len_bytes() == text.len_chars())
        return (text.contains(LOST_LETTER) | lost_in_ascii).fill_null(False).to_numpy()

    def has_any(self, column: str) -> Flags:
        """Whether each product has an item in a list, such as `printed`."""
        if column not in self._filled:
            is_item = self.rows[column].list.eval(pl.element() != "")
            self._filled[column] = is_item.list.any().fill_null(False).to_numpy()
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
            cut=old.cut,
        )
        # With no change of meaning, the new parts hold all that the old ones did.
        others = [parts for parts in self._latest if changed or parts is not old]
        self._latest = [new, *others][:_TAXONOMIES_KEPT]
        return EvidenceColumns(
            declared=tuple(part.columns[Standing.DECLARED] for part in (new.allergens, new.text)),
            in_text=new.text.columns[Standing.INGREDIENT],
            traces=tuple(part.columns[Standing.TRACE] for part in (new.traces, new.allergens, new.text)),
            denied=new.claims.columns[Standing.ABSENT],
            unread=new.text.unread | new.allergens.unread | self._has_lost_a_letter,
            cut=new.cut,
        )

    def _nearest(self, evidence: Evidence) -> tuple[_Parts, set[str]]:
        """What was read under the likest taxonomy, and the tags that have changed their meaning since."""
        taxonomy = evidence.taxonomy
        alike = [parts for parts in self._latest if parts.taxonomy.files is taxonomy.files]
        if alike:
            changes = [(parts, taxonomy.differing(parts.taxonomy)) for parts in alike]
            return min(changes, key=lambda pair: len(pair[1]))
        text, cut = self._text(evidence)
        parts = _Parts(
            taxonomy,
            text,
            allergens=_listed(self.rows["allergens"], Evidence.in_allergen, Evidence.is_unread),
            traces=_listed(self.rows["traces"], Evidence.in_trace),
            claims=_listed(self.rows["claims"], Evidence.in_claim),
            cut=cut,
        )
        return parts, set()

    def _text(self, evidence: Evidence) -> tuple[_Part, Flags]:
        """The texts as terms, and whether each text breaks off."""
        products, texts = self.rows.height, self.rows["ingredients_text"]
        if not self.has_text.any():
            # This spares building the index of names.
            links = Links(np.zeros(0, np.int32), np.zeros(0, np.int32), products, 0)
            terms = pl.DataFrame(schema={"only_recipe": pl.Boolean})
            return _Part.not_yet_read(terms, links, _read_phrases), np.zeros(products, bool)
        cut = evidence.bulk_reader.cut(texts)
        links = Links(cut.product, cut.term, products, cut.terms.height)
        fills_the_field = texts.str.len_chars().is_in(FIELD_LENGTHS) & ~texts.str.ends_with(FULL_STOP)
        in_brackets = cut.ends_in_brackets & ~texts.str.ends_with(CLOSED_SENTENCE).fill_null(False).to_numpy()
        breaks_off = in_brackets | fills_the_field.fill_null(False).to_numpy()
        return _Part.not_yet_read(cut.terms, links, _read_phrases), breaks_off


@dataclass(frozen=True, eq=False)
class LabelGroup:
    """Some of the products, which share the `tags` on which verdicts depend."""

    tags: list[str]
    places: Places
    labels: Labels


def _having(rows: pl.DataFrame, tags: Collection[str]) -> pl.DataFrame:
    wanted = pl.element().filter(pl.element().is_in(list(tags)))
    own = rows.select(pl.col("claims", "categories").list.eval(wanted).fill_null([]))
    had = own.select(had=pl.concat_list(pl.all()).list.unique().list.sort()).with_row_index("product")
    return had.filter(pl.col("had").list.len() > 0).group_by("had", maintain_order=True).agg("product")


def _read_phrases(terms: pl.DataFrame, evidence: Evidence) -> tuple[pl.DataFrame, pl.DataFrame]:
    read = evidence.bulk_reader.read(terms)
    names = read.names.rename({"ingredient": "entry"})
    # Most names stand for their entry alone. The others are asked about.
    is_special = pl.col("entry").is_in(evidence.with_others_alike()) | (pl.col("everyday") != "")
    key = ["entry", "everyday", "standing"]
    meant = [
        (entry, everyday, standing, ingredient)
        for entry, everyday, standing in names.filter(is_special).select(key).unique().rows()
        for ingredient in evidence.meant([entry] if entry else [], [everyday], Standing(standing))
    ]
    special = names.join(pl.DataFrame(meant, dict.fromkeys([*key, "ingredient"], pl.String), orient="row"), on=key)
    others = names.filter(~is_special, pl.col("entry") != "").with_columns(ingredient="entry")
    said = pl.concat([special.select(*_SAID), others.select(*_SAID)])
    return said.cast(_SAID), read.terms.select(*_READ).cast(_READ)


def _listed(
    lists: pl.Series,
    said_by: Callable[[Evidence, str], Iterable[Said]],
    is_unread: Callable[[Evidence, str], bool] | None = None,
) -> _Part:
    def interpret(terms: pl.DataFrame, evidence: Evidence) -> tuple[pl.DataFrame, pl.DataFrame]:
        said, read = [], []
        for term, tag in terms.rows():
            said += [(term, each.ingredient, each.standing.value, None) for each in said_by(evidence, tag)]
            read.append((term, _stems_of_tag(tag), 0, is_unread is not None and is_unread(evidence, tag)))
        return pl.DataFrame(said, _SAID, orient="row"), pl.DataFrame(read, _READ, orient="row")

    tags, links = linked(lists)
    return _Part.not_yet_read(tags.to_frame("tag").with_row_index("term"), links, interpret)


def _stems_of_tag(tag: str) -> str:
    return " ".join(stems_of(split_tag(tag)[1]))
