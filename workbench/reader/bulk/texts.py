"""What `pipeline.py` does for one text, for many at once.

The texts are cut, and their languages found, in columns. Labels repeat each other, so each distinct phrase is then read
once, and each distinct run of phrases is given its scopes once, by the very functions that read a single text.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from workbench.reader.bulk.cutting import pieces_of, plain_words
from workbench.reader.cutting import Punctuation
from workbench.reader.index import NO_LANGUAGE, OUR_LANGUAGES
from workbench.reader.languages import ONE_IN
from workbench.reader.phrases import standing_of
from workbench.reader.pipeline import Reader
from workbench.reader.scopes import PhraseShape, scopes
from workbench.reader.stretches import Standing
from workbench.reader.wording import WordingScope, any_wording

_PHRASES_KEPT = 400_000
_MARKS = list(Punctuation)
_OPEN, _CLOSE, _STOP = (_MARKS.index(mark) for mark in (Punctuation.OPEN, Punctuation.CLOSE, Punctuation.STOP))
# A phrase is read anew for each set of languages in which it occurs.
_KEY = {"phrase": pl.String, "languages": pl.Int64}
_PHRASES = pl.Schema(
    _KEY
    | {"stems": pl.String, "shape": pl.Int32, "opens": pl.Int8, "is_foreign": pl.Boolean, "is_one_name": pl.Boolean}
    | {"balance": pl.Int32, "row": pl.Int32}
)
# A name refers to its phrase by the `row`, since a long phrase has many names.
_NAMES = pl.Schema(
    {"row": pl.Int32, "ingredient": pl.String, "everyday": pl.String, "own": pl.String, "can_own": pl.Boolean}
)
# A decision can change the last names of a phrase only through the stems near its end.
_OWNER_STEMS = 400


class CutTexts(NamedTuple):
    """Many texts as terms. A term is a phrase in its setting. No decision changes any of this."""

    # `term, phrase, languages, scope, is_between_brackets, owner, only_recipe`. The `owner` is the phrase before the
    # brackets that a term stands in. It is `only_recipe` if nothing in it can be declared or a trace.
    terms: pl.DataFrame
    # For each phrase of each text, in order: its product and its term.
    product: NDArray[np.int32]
    term: NDArray[np.uint32]
    # For each product.
    ends_in_brackets: NDArray[np.bool_]


class ReadTerms(NamedTuple):
    # `term, ingredient, everyday, standing, owners` for each name.
    names: pl.DataFrame
    # `term, stems, balance, declares_unread`. The balance is the words that were read, less those that were not.
    terms: pl.DataFrame


class BulkReader:
    """It keeps the phrases that it has read, so that a batch of labels profits from those before it."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._kept = pl.DataFrame(schema=_PHRASES), pl.DataFrame(schema=_NAMES)
        self._shapes: dict[PhraseShape, int] = {}

    def cut(self, texts: pl.Series) -> CutTexts:
        pieces = pieces_of(texts)
        distinct, piece = numbered(pieces["piece"])
        phrases, phrase = numbered(plain_words(distinct))
        mark = distinct.str.head(1).cast(pl.Enum([each.value for each in _MARKS])).to_physical()
        of_phrases = self._of_phrases(phrases)
        pieces = pieces.select("product", mark=mark.gather(piece), number=pl.Series(phrase[piece]))
        pieces = pieces.hstack(of_phrases.select("may_have_wording", "has_word")[pieces["number"]])

        of_products = _of_products(pieces.hstack(of_phrases.select("proves", "ours", "others")[pieces["number"]]))
        language_sets = of_products["languages"].unique().sort()
        of_products = of_products.with_columns(set=language_sets.search_sorted(of_products["languages"]))
        pieces = pieces.hstack(of_products.select("languages", "set")[pieces["product"]])
        pieces = self._with_scopes(pieces, phrases)
        pieces = _with_owners(pieces)

        terms, term = _distinct(pieces.select("number", "set", "scope", "is_between_brackets", "owner", "only_recipe"))
        terms = terms.with_row_index("term").with_columns(
            phrase=phrases.gather(terms["number"]),
            languages=language_sets.gather(terms["set"]),
            owner=phrases.gather(terms["owner"]),
        )
        product = pieces["product"].cast(pl.Int32).to_numpy()
        return CutTexts(terms.drop("number", "set"), product, term, of_products["is_open"].to_numpy())

    def read(self, terms: pl.DataFrame) -> ReadTerms:
        phrases, names = self._read(terms)
        terms = terms.join(phrases, on=list(_KEY))
        terms = terms.with_columns(is_alone=pl.col("is_between_brackets") & pl.col("is_one_name"))
        found = terms.select("term", "row", "languages", "scope", "is_alone", "owner").join(names, on="row")
        found = found.join(_standings(), on=["own", "scope", "is_alone"], nulls_equal=True)

        owned = found.filter(pl.col("owner").is_not_null(), standing=Standing.DECLARED.value)
        owners = self._owners(owned.unique("term").select("term", "languages", phrase="owner"))
        found = found.join(owners.drop("owner_stems"), on="term", how="left")
        found = found.with_columns(owners=pl.when(pl.col("standing") == Standing.DECLARED.value).then("owners"))

        terms = terms.join(owners.drop("owners"), on="term", how="left").select(
            "term",
            "balance",
            stems=pl.concat_str("stems", "owner_stems", separator=" ", ignore_nulls=True),
            declares_unread=pl.col("is_foreign") & (pl.col("scope") == WordingScope.ALLERGEN_LIST.value),
        )
        return ReadTerms(found.select("term", "ingredient", "everyday", "standing", "owners"), terms)

    def _owners(self, before_brackets: pl.DataFrame) -> pl.DataFrame:
        """`term, owners, owner_stems`, from each term with the phrase before its brackets."""
        phrases, names = self._read(before_brackets)
        distinct = before_brackets.select(*_KEY).unique().join(phrases, on=list(_KEY))
        named = names.filter("can_own").join(distinct, on="row", how="semi").group_by("row")
        distinct = distinct.join(named.agg(owners=pl.col("ingredient").unique().sort()), on="row", how="left")
        ends = distinct.select(
            *_KEY, pl.col("owners").fill_null([]), owner_stems=pl.col("stems").str.tail(_OWNER_STEMS)
        )
        return before_brackets.join(ends, on=list(_KEY)).select("term", "owners", "owner_stems")

    def _of_phrases(self, phrases: pl.Series) -> pl.DataFrame:
        """What can be known of each distinct phrase without reading it."""
        words = phrases.str.split(" ").to_frame("word").with_row_index("number").explode("word")
        is_ours = pl.col("proves") & OUR_LANGUAGES != NO_LANGUAGE
        proofs = words.join(self._proving, on="word").group_by("number")
        proved = proofs.agg(pl.col("proves").bitwise_or(), ours=is_ours.sum(), others=(~is_ours).sum())
        found = phrases.to_frame("phrase").with_row_index("number")
        return found.join(proved, on="number", how="left", maintain_order="left").select(
            pl.col("proves", "ours", "others").fill_null(0),
            may_have_wording=pl.col("phrase").str.contains(any_wording()),
            has_word=pl.col("phrase").str.contains(r"[^ 0-9]{2}"),
        )

    @cached_property
    def _proving(self) -> pl.DataFrame:
        index = self._reader.index
        proofs = [(word, languages) for word in index.users if (languages := index.proves(word))]
        return pl.DataFrame(proofs, {"word": pl.String, "proves": pl.Int64}, orient="row")

    def _with_scopes(self, pieces: pl.DataFrame, phrases: pl.Series) -> pl.DataFrame:
        """With the `scope` in which each piece starts, and the one that it `opens`."""
        pieces = pieces.with_row_index("place")
        worded = self._with_shapes(pieces.filter("may_have_wording"), phrases)
        opening = worded.filter(pl.col("opens") != WordingScope.RECIPE.value)
        # A phrase can open a scope and lead back to the recipe, so any wording at all may declare or warn.
        has_opener = np.zeros(pieces.height, bool)
        has_opener[worded.filter(pl.col("opens").is_not_null())["place"].to_numpy()] = True

        # Up to its first wording, a text is its recipe.
        firsts = opening.group_by("product").agg(first=pl.col("place").min())
        later = pieces.join(firsts, on="product", maintain_order="left").filter(pl.col("place") >= pl.col("first"))
        later = self._with_shapes(later, phrases)
        step = pl.col("shape") * len(_MARKS) + pl.col("mark")
        runs = later.group_by("product", maintain_order=True).agg(run=step).select("run")
        distinct = runs.unique()
        distinct = distinct.with_columns(scope=self._scopes(distinct["run"]))
        scope = np.full(pieces.height, WordingScope.RECIPE.value, np.int8)
        in_order = runs.join(distinct, on="run", how="left", maintain_order="left")
        scope[later["place"].to_numpy()] = in_order["scope"].explode().drop_nulls().to_numpy()
        return pieces.with_columns(scope=pl.Series(scope), has_opener=pl.Series(has_opener))

    def _with_shapes(self, pieces: pl.DataFrame, phrases: pl.Series) -> pl.DataFrame:
        distinct = pieces.select("number", "languages").unique()
        distinct = distinct.with_columns(phrase=phrases.gather(distinct["number"]))
        read, _ = self._read(distinct)
        shapes = distinct.join(read, on=list(_KEY)).select("number", "languages", "shape", "opens")
        return pieces.join(shapes, on=["number", "languages"], how="left", maintain_order="left")

    def _scopes(self, runs: pl.Series) -> pl.Series:
        shapes = list(self._shapes)
        found = []
        for run in runs.to_list():
            steps = [divmod(step, len(_MARKS)) for step in run]
            found.append([scope.value for scope in scopes([(_MARKS[mark], shapes[shape]) for shape, mark in steps])])
        return pl.Series(found, dtype=pl.List(pl.Int8))

    def _read(self, wanted: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """A row for each of at least these phrases in their languages, and a row for each name in them."""
        phrases, names = self._kept
        if phrases.height > _PHRASES_KEPT:
            phrases, names = phrases.clear(), names.clear()
        new = wanted.select(*_KEY).unique().join(phrases, on=list(_KEY), how="anti")
        if new.is_empty():
            return phrases, names
        new_phrases: list[tuple[object, ...]] = []
        new_names: list[tuple[object, ...]] = []
        new = new.with_columns(may_have_wording=pl.col("phrase").str.contains(any_wording()))
        for text, languages, may_have_wording in new.sort("languages").rows():
            phrase = self._reader.phrase(text, languages, may_have_wording)
            shape = self._shapes.setdefault(phrase.shape, len(self._shapes))
            stems, balance = " ".join(phrase.words.stems), phrase.words_read - phrase.words_unread
            opens = None if phrase.shape.opens is None else phrase.shape.opens.value
            row = phrases.height + len(new_phrases)
            facts = (stems, shape, opens, phrase.is_foreign, phrase.is_one_name, balance)
            new_phrases.append((text, languages, *facts, row))
            for named in phrase.names:
                _, entry, everyday = named.match.meaning
                new_names.append((row, entry, everyday, named.standing and named.standing.value, phrase.can_own(named)))
        phrases = pl.concat([phrases, pl.DataFrame(new_phrases, _PHRASES, orient="row")])
        names = pl.concat([names, pl.DataFrame(new_names, _NAMES, orient="row")])
        self._kept = phrases, names
        return phrases, names


def numbered(texts: pl.Series) -> tuple[pl.Series, NDArray[np.uint32]]:
    """The distinct texts, and the place of each text among them."""
    if texts.dtype == pl.String:
        texts = texts.cast(pl.Categorical(pl.Categories.random()))
    codes = texts.to_physical().to_numpy()
    examples = np.full(codes.max() + 1 if len(codes) else 0, -1, np.int64)
    examples[codes] = np.arange(len(codes))
    # Texts that came as categories may use only some of the codes.
    is_used = examples >= 0
    if not is_used.all():
        codes = (np.cumsum(is_used) - 1).astype(np.uint32)[codes]
    return texts.gather(examples[is_used]).cast(pl.String), codes


def _distinct(rows: pl.DataFrame) -> tuple[pl.DataFrame, NDArray[np.uint32]]:
    """The distinct rows of small numbers, and the place of each row among them. One key is quicker than several."""
    keys = np.zeros(rows.height, np.int64)
    for column in rows.iter_columns():
        digits = column.fill_null(-1).to_numpy() if column.has_nulls() else column.to_numpy()
        # Room for the column's values, and for its null.
        keys *= int(digits.max()) + 2
        keys += digits
    keyed = pl.DataFrame({"key": keys})
    firsts = keyed["key"].arg_unique()
    places = keyed.join(keyed[firsts].with_row_index("place"), on="key", how="left", maintain_order="left")
    return rows[firsts], places["place"].to_numpy()


def _of_products(pieces: pl.DataFrame) -> pl.DataFrame:
    """For each product in order, its `languages`, and whether a bracket `is_open` at its end."""
    step = (pl.col("mark") == _OPEN).cast(pl.Int32) - (pl.col("mark") == _CLOSE).cast(pl.Int32)
    products = pieces.with_columns(depth=step.cum_sum()).group_by("product", maintain_order=True)
    totals = products.agg(
        pl.col("proves").bitwise_or(),
        pl.col("ours", "others").sum(),
        is_open=pl.col("depth").last() > pl.col("depth").min(),
    )
    ours, others, proves = pl.col("ours"), pl.col("others"), pl.col("proves")
    languages = (
        pl.when(others * ONE_IN < ours)
        .then(proves & OUR_LANGUAGES)
        .when(ours * ONE_IN < others)
        .then(proves & ~OUR_LANGUAGES)
        .otherwise(proves)
    )
    return totals.select("is_open", languages=languages)


def _with_owners(pieces: pl.DataFrame) -> pl.DataFrame:
    mark, number = pl.col("mark").cast(pl.Int8), pl.col("number").cast(pl.Int32)
    starts_a_text = (pl.col("product") != pl.col("product").shift(1)).fill_null(True)
    # A text's first phrase ends the search for a word, so that it never reaches into the text before.
    last_with_a_word = pl.when(pl.col("has_word") | starts_a_text).then(number).forward_fill().shift(1)
    no_owner = -1
    owner = pl.when(mark == _OPEN).then(last_with_a_word).when(mark.is_in([_CLOSE, _STOP])).then(no_owner)
    pieces = pieces.with_columns(
        owner=owner.forward_fill(),
        is_between_brackets=((mark == _OPEN) & (mark.shift(-1) == _CLOSE)).fill_null(False),
    )
    only_recipe = (
        (pl.col("scope") == WordingScope.RECIPE.value) & ~pl.col("has_opener") & ~pl.col("is_between_brackets")
    )
    return pieces.with_columns(
        only_recipe=only_recipe, owner=pl.when(~only_recipe & (pl.col("owner") != no_owner)).then("owner")
    )


def _standings() -> pl.DataFrame:
    """`standing_of`, as a table."""
    rows = [
        (own and own.value, scope.value, is_alone, standing_of(own, scope, is_alone).value)
        for own in (None, *Standing)
        for scope in WordingScope
        for is_alone in (False, True)
    ]
    schema = {"own": pl.String, "scope": pl.Int8, "is_alone": pl.Boolean, "standing": pl.String}
    return pl.DataFrame(rows, schema, orient="row")
