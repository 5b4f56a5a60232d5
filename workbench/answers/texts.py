"""What `text.py` does for one label, for many at once.

Labels repeat each other's phrases, so each distinct phrase is read once, by the same reader. What ties a label's
phrases together is done here in columns.
"""

import polars as pl

from workbench.answers.columns import Links, numbered
from workbench.answers.phrases import PhraseReader, Role, any_wording, plain_phrase
from workbench.answers.text import CLOSING_BRACKETS, FULL_STOPS, MARKS, OPENING_BRACKETS

# Goes in front of every mark, to split at. Where a label has this character, a like one that is no letter stands in.
_CUT = "\x1f"
_CUTS = {mark: _CUT + mark for mark in MARKS} | {_CUT: "_"}
_PHRASES_KEPT = 500_000
_PHRASES = pl.Schema(
    {"phrase": pl.String, "stems": pl.String, "opens": pl.Int8, "only_names": pl.Boolean, "proves": pl.Int16}
)
_NAMES = pl.Schema(
    {
        "phrase": pl.String,
        "ingredient": pl.String,
        "own_role": pl.Int8,
        "lone": pl.Boolean,
        "own_languages": pl.Int16,
        "rivals": pl.Int16,
    }
)


class PhraseTable:
    """The phrases that one reader has read, so that a batch of labels profits from those before it."""

    def __init__(self, reader: PhraseReader) -> None:
        self._reader = reader
        self._plain = pl.DataFrame(schema={"printed": pl.String, "phrase": pl.String})
        self._read = pl.DataFrame(schema=_PHRASES), pl.DataFrame(schema=_NAMES)

    def plain(self, printed: pl.Series) -> pl.Series:
        known = self._plain
        if known.height > _PHRASES_KEPT:
            known = known.clear()
        wanted = printed.to_frame("printed")
        new = wanted.unique().join(known, on="printed", how="anti")
        forms = pl.Series([plain_phrase(each) for each in new["printed"].to_list()], dtype=pl.String)
        self._plain = known = pl.concat([known, new.with_columns(phrase=forms)])
        return wanted.join(known, on="printed", how="left", maintain_order="left")["phrase"]

    def read(self, wanted: pl.Series) -> tuple[pl.DataFrame, pl.DataFrame]:
        """A row for each of at least these plain phrases, and a row for each name in them."""
        phrases, names = self._read
        if phrases.height > _PHRASES_KEPT:
            phrases, names = phrases.clear(), names.clear()
        new = wanted.unique().to_frame("phrase").join(phrases, on="phrase", how="anti")["phrase"]
        new_phrases, new_names = [], []
        for text, has_wording in zip(new.to_list(), new.str.contains(any_wording()).to_list(), strict=True):
            phrase = self._reader.read(text) if has_wording else self._reader.read_without_wording(text)
            new_phrases.append((text, phrase.stems, phrase.opens, phrase.only_names, phrase.proves))
            for name, role in phrase.names:
                new_names.append((text, name.ingredient, role, phrase.lone, name.languages, name.rivals))
        phrases = pl.concat([phrases, pl.DataFrame(new_phrases, _PHRASES, orient="row")])
        names = pl.concat([names, pl.DataFrame(new_names, _NAMES, orient="row")])
        self._read = phrases, names
        return phrases, names


def split(texts: pl.Series, table: PhraseTable) -> tuple[pl.DataFrame, Links]:
    """The texts as terms, and each product's links to them. No decision changes these.

    A term is a phrase in its setting: `term, phrase, stems, role_so_far, in_brackets, languages`.
    """
    cut = ("." + texts.fill_null("").str.replace_many(_CUTS)).str.split(_CUT)
    pieces = cut.to_frame("piece").with_row_index("product").explode("piece")
    distinct, number = numbered(pieces["piece"])
    kinds = _kinds_of_piece(distinct, table)
    facts = kinds.select("step", "stops", "opens", "only_names", "proves")[number].with_columns(
        product=pieces["product"], kind=pl.Series(number)
    )
    settings = facts.select(
        "product",
        "kind",
        role_so_far=_role_so_far(),
        in_brackets=((pl.col("step") == 1) & (pl.col("step").shift(-1) == -1)).fill_null(False),
        languages=pl.col("proves").bitwise_or().over("product"),
    )
    setting = ["kind", "role_so_far", "in_brackets", "languages"]
    terms = settings.select(setting).unique().with_row_index("term")
    links = settings.join(terms, on=setting, how="left", maintain_order="left")
    terms = terms.hstack(kinds.select("phrase", "stems")[terms["kind"]]).drop("kind")
    return terms, Links(links["product"].cast(pl.Int32).to_numpy(), links["term"].to_numpy(), len(texts), terms.height)


def said(terms: pl.DataFrame, table: PhraseTable) -> pl.DataFrame:
    """`term, ingredient, role` for each name in these terms."""
    _, names = table.read(terms["phrase"])
    false_friend = (pl.col("own_languages") & pl.col("languages") == 0) & (pl.col("rivals") & pl.col("languages") != 0)
    alone_in_brackets = (pl.col("role_so_far") == Role.INGREDIENT.value) & pl.col("lone") & pl.col("in_brackets")
    role = pl.when(alone_in_brackets).then(Role.DECLARED.value).otherwise("role_so_far")
    found = terms.drop("stems").join(names, on="phrase").filter(~false_friend)
    return found.select("term", "ingredient", role=pl.coalesce("own_role", role).cast(pl.Int8))


def _kinds_of_piece(pieces: pl.Series, table: PhraseTable) -> pl.DataFrame:
    """A piece is a mark and the phrase after it. Its `step` is how the mark changes the depth of brackets."""
    mark = pieces.str.head(1)
    plain = table.plain(pieces.str.slice(1).str.strip_chars(" "))
    phrases, _ = table.read(plain)
    step = mark.is_in(list(OPENING_BRACKETS)).cast(pl.Int8) - mark.is_in(list(CLOSING_BRACKETS)).cast(pl.Int8)
    kinds = pl.DataFrame({"phrase": plain, "step": step, "stops": mark.is_in(list(FULL_STOPS))})
    return kinds.join(phrases, on="phrase", how="left", maintain_order="left")


def _role_so_far() -> pl.Expr:
    """Every text starts with a full stop, so no wording reaches into the next product's."""
    recipe, absent = Role.INGREDIENT.value, Role.ABSENT.value
    opens = pl.when((pl.col("opens") == absent) & ~pl.col("stops")).then(recipe).otherwise("opens")
    depth = pl.col("step").cast(pl.Int32).cum_sum()
    depth_of_wording = pl.when(opens.is_not_null()).then(depth).shift(1).forward_fill()
    breaks_the_list = (opens.shift(1).forward_fill() == absent) & ~pl.col("only_names")
    ended = (pl.col("stops") | (depth < depth_of_wording) | breaks_the_list).fill_null(False)
    return pl.when(ended).then(recipe).otherwise(opens.shift(1)).forward_fill().cast(pl.Int8)
