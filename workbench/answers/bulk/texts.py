"""What `text.py` does for one label, for many at once.

The texts are cut into phrases, and searched for wording, in columns. Labels repeat each other, so a phrase whose names
are wanted is then read once, by the same reader as in `text.py`.
"""

from functools import cached_property

import polars as pl

from workbench.answers.bulk.columns import Links, numbered
from workbench.answers.phrases import PLAIN_CHARACTERS, PhraseReader, Role, any_wording
from workbench.answers.text import CLOSING_BRACKETS, FULL_STOPS, LIKE_MARKS, MARKS, OPENING_BRACKETS

# Goes in front of every mark, to split at. Where a label has this character, another that is no letter stands in.
_CUT = "\x1f"
_CUTS = {mark: _CUT + mark for mark in MARKS} | {_CUT: "_"}
_CUTS |= {sign: _CUT + mark.strip() for sign, mark in LIKE_MARKS.items()}
_PHRASES_KEPT = 300_000
_PHRASES = pl.Schema({"phrase": pl.String, "stems": pl.String, "opens": pl.Int8, "only_names": pl.Boolean})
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
_RECIPE, _DECLARED, _ABSENT = Role.INGREDIENT.value, Role.DECLARED.value, Role.ABSENT.value


class BulkReader:
    """It keeps the phrases that it has read, so that a batch of labels profits from those before it."""

    def __init__(self, reader: PhraseReader) -> None:
        self._reader = reader
        self._kept = pl.DataFrame(schema=_PHRASES), pl.DataFrame(schema=_NAMES)

    def split(self, texts: pl.Series) -> tuple[pl.DataFrame, Links]:
        """The texts as terms, and each product's links to them. No decision changes these.

        A term is a phrase in its setting: `term, phrase, role_so_far, in_brackets, languages`. It is `only_recipe` if
        nothing in it can be declared or a trace.
        """
        # Every text starts with a full stop, so no wording reaches into the next product's.
        cut = ("." + texts.fill_null("").str.replace_many(_CUTS)).str.split(_CUT)
        pieces = cut.to_frame("piece").with_row_index("product").explode("piece")
        distinct, kind = numbered(pieces["piece"])
        kinds = self._kinds_of_piece(distinct)
        pieces = kinds.drop("phrase")[kind].with_columns(product=pieces["product"], kind=pl.Series(kind))

        pieces = pieces.with_columns(role_so_far=_role_so_far(breaks_list=pl.lit(False)))
        on_a_list = kinds["phrase"].gather(pieces.filter(role_so_far=_ABSENT)["kind"])
        if len(on_a_list):
            phrases, _ = self._read(on_a_list)
            breaking = kinds["phrase"].is_in(phrases.filter(~pl.col("only_names"))["phrase"].implode())
            breaks_list = (pl.col("role_so_far") == _ABSENT) & breaking.gather(kind)
            pieces = pieces.with_columns(role_so_far=_role_so_far(breaks_list))

        pieces = pieces.with_columns(
            in_brackets=((pl.col("step") == 1) & (pl.col("step").shift(-1) == -1)).fill_null(False),
            languages=pl.col("proves").bitwise_or().over("product"),
        )
        setting = ["kind", "role_so_far", "in_brackets", "languages"]
        terms = pieces.select(setting).unique().with_row_index("term")
        term = pieces.select(setting).join(terms, on=setting, how="left", maintain_order="left")["term"]
        links = Links(pieces["product"].cast(pl.Int32).to_numpy(), term.to_numpy(), len(texts), terms.height)
        only_recipe = pl.col("opens").is_null() & (pl.col("role_so_far") == _RECIPE) & ~pl.col("in_brackets")
        terms = terms.hstack(kinds.select("phrase", "opens")[terms["kind"]]).with_columns(only_recipe=only_recipe)
        return terms.drop("kind", "opens"), links

    def said(self, terms: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
        """`term, ingredient, role` for each name in these terms, and each `term` with the `stems` of its words."""
        phrases, names = self._read(terms["phrase"])
        proved = pl.col("languages")
        false_friend = (pl.col("own_languages") & proved == 0) & (pl.col("rivals") & proved != 0)
        alone_in_brackets = (pl.col("role_so_far") == _RECIPE) & pl.col("lone") & pl.col("in_brackets")
        role = pl.coalesce("own_role", pl.when(alone_in_brackets).then(_DECLARED).otherwise("role_so_far"))
        found = terms.join(names, on="phrase").filter(~false_friend)
        found = found.select("term", "ingredient", role=role.cast(pl.Int8))
        pairs = [(name, meant) for name, own in self._reader.also_meant.items() for meant in own]
        also_meant = pl.DataFrame(pairs, {"ingredient": pl.String, "meant": pl.String}, orient="row")
        also = found.filter(pl.col("role") != _RECIPE).join(also_meant, on="ingredient")
        stems = terms.join(phrases, on="phrase").select("term", "stems")
        return pl.concat([found, also.select("term", pl.col("meant").alias("ingredient"), "role")]), stems

    def _kinds_of_piece(self, pieces: pl.Series) -> pl.DataFrame:
        """A piece is a mark and the phrase after it. Its `step` is how the mark changes the depth of brackets."""
        mark = pieces.str.head(1)
        step = mark.is_in(list(OPENING_BRACKETS)).cast(pl.Int8) - mark.is_in(list(CLOSING_BRACKETS)).cast(pl.Int8)
        kinds = pl.DataFrame({"phrase": _plain(pieces), "step": step, "stops": mark.is_in(list(FULL_STOPS))})

        phrases = kinds.select("phrase").unique()
        worded, _ = self._read(phrases["phrase"].filter(phrases["phrase"].str.contains(any_wording())))
        words = phrases.with_columns(word=pl.col("phrase").str.split(" ")).explode("word")
        proves = words.join(self._proving, on="word").group_by("phrase").agg(pl.col("proves").bitwise_or())
        kinds = kinds.join(worded.select("phrase", "opens"), on="phrase", how="left", maintain_order="left")
        kinds = kinds.join(proves, on="phrase", how="left", maintain_order="left")
        return kinds.with_columns(pl.col("proves").fill_null(0))

    @cached_property
    def _proving(self) -> pl.DataFrame:
        proving = self._reader.lexicon.proving
        return pl.DataFrame(
            [list(proving), list(proving.values())], {"word": pl.String, "proves": pl.Int16}, orient="col"
        )

    def _read(self, wanted: pl.Series) -> tuple[pl.DataFrame, pl.DataFrame]:
        """A row for each of at least these plain phrases, and a row for each name in them."""
        phrases, names = self._kept
        if phrases.height > _PHRASES_KEPT:
            phrases, names = phrases.clear(), names.clear()
        new = wanted.unique().to_frame("phrase").join(phrases, on="phrase", how="anti")["phrase"]
        if new.is_empty():
            return phrases, names
        new_phrases, new_names = [], []
        for text, has_wording in zip(new.to_list(), new.str.contains(any_wording()).to_list(), strict=True):
            phrase = self._reader.read(text) if has_wording else self._reader.read_without_wording(text)
            new_phrases.append((text, phrase.stems, phrase.opens, phrase.only_names))
            for name, role in phrase.names:
                new_names.append((text, name.ingredient, role, phrase.lone, name.languages, name.rivals))
        phrases = pl.concat([phrases, pl.DataFrame(new_phrases, _PHRASES, orient="row")])
        names = pl.concat([names, pl.DataFrame(new_names, _NAMES, orient="row")])
        self._kept = phrases, names
        return phrases, names


def _plain(printed: pl.Series) -> pl.Series:
    """`plain_phrase` of each."""
    characters = set(printed.str.join("").item())
    forms = {character: PLAIN_CHARACTERS[ord(character)] for character in characters}
    changes = {character: form for character, form in forms.items() if form != character}
    if changes:
        printed = printed.str.replace_many(changes)
    return printed.str.strip_chars(" ").str.replace_all("  +", " ")


def _role_so_far(breaks_list: pl.Expr) -> pl.Expr:
    """Wording holds to the end of its sentence or its brackets, and a list of what is absent until it is broken."""
    opens = pl.when((pl.col("opens") == _ABSENT) & ~pl.col("stops")).then(_RECIPE).otherwise("opens")
    depth = pl.col("step").cast(pl.Int32).cum_sum()
    depth_of_wording = pl.when(opens.is_not_null()).then(depth).shift(1).forward_fill()
    ended = (pl.col("stops") | (depth < depth_of_wording) | breaks_list).fill_null(False)
    return pl.when(ended).then(_RECIPE).otherwise(opens.shift(1)).forward_fill().cast(pl.Int8)
