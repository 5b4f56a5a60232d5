"""The lists that show a queue."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from workbench import figures
from workbench.desk import searching
from workbench.desk.listing import Listing, Row, row
from workbench.desk.markup import unmarked
from workbench.desk.names import ProductNames
from workbench.desk.session import View
from workbench.language.tags import split_tag, unaccented
from workbench.measurement import doubt_queue, order
from workbench.measurement.naming import GAP_QUEUES
from workbench.measurement.value import Measurement
from workbench.wording import titles
from workbench.wording.tables import for_table

_ABOUT_GAPS = "Score is seed (the popularity that came with the catalog) plus weight × live (our own lookups)."
_ABOUT_DOUBTS = "Something on the label tells against the answer that its list of ingredients gives."
_FIGURES = ("products", "seed", "live", "score")


def searched(measurement: Measurement, view: View, names: ProductNames) -> pl.DataFrame:
    """The whole queue of the list, as far as it matches the search."""
    if view.list == "doubts":
        return doubt_queue.in_words(_doubts(measurement, view, names), measurement.racks)
    rows = measurement.queue(view.list, view.weight, limit=None)
    if not view.search.strip():
        return rows
    if view.list in GAP_QUEUES:
        return rows.filter(pl.Series(_matching(measurement, rows["tag"], view)))
    names.read(rows.filter(pl.col("problem") != "absent")["barcode"])
    texts = pl.Series([_name(barcode, problem, names) for barcode, problem in rows.select("barcode", "problem").rows()])
    is_named = searching.holds_words(searching.folded(pl.lit(texts.cast(pl.String))), view.search)
    return rows.filter(is_named | _has_digits(view.search))


def _has_digits(search: str) -> pl.Expr:
    return pl.col("barcode").str.contains("".join(search.split()).lstrip("0"), literal=True)


def gaps(measurement: Measurement, view: View) -> Listing:
    standings = measurement.standings(view.list, GAP_QUEUES)
    if not view.search.strip():

        def top(start: int, stop: int) -> list[Row]:
            return _gap_rows(standings.top(view.weight, stop)[start:], measurement, view)

        return Listing(standings.rows.height, top, _ABOUT_GAPS, lambda keys: _among(keys, standings.rows["tag"]))

    # Only the rows of the page are given their figures, since a queue can have a million.
    everyone = standings.everyone
    ranked = everyone.order(view.weight)
    is_match = _matching(measurement, everyone.rows["tag"], view)
    places = np.flatnonzero(is_match[ranked])

    def found(start: int, stop: int) -> list[Row]:
        chosen = ranked[places[start:stop]]
        scores = order.scores(everyone.seed[chosen], everyone.live[chosen], view.weight)
        rows = everyone.rows[chosen].with_columns(rank=pl.Series(places[start:stop] + 1), score=pl.Series(scores))
        return _gap_rows(rows, measurement, view)

    tags = everyone.rows["tag"].filter(pl.Series(is_match))
    return Listing(len(places), found, _ABOUT_GAPS, lambda keys: _among(keys, tags))


def _among(keys: Sequence[str], tags: pl.Series) -> set[str]:
    return set(tags.filter(tags.is_in(list(keys))))


def _gap_rows(ranked: pl.DataFrame, measurement: Measurement, view: View) -> list[Row]:
    table = for_table(measurement, view.list, ranked, view.weight)
    in_view = [measurement.condition] if measurement.condition else measurement.conditions
    rows = []
    for line in table.iter_rows(named=True):
        line |= {column: figures.number(line[column]) for column in _FIGURES}
        line |= row("gap", line["tag"], line["name"], queue=view.list, remark=line["tag"])
        if line["tag"] in measurement.proposed:
            line["status"] = "proposed"
        if view.list == "unscored":
            line["suspect"] = measurement.knowledge.why_waiting(line["tag"], in_view)
        rows.append(line)
    return rows


def _matching(measurement: Measurement, tags: pl.Series, view: View) -> np.ndarray:
    search = view.search.strip().lower()
    found = pl.col("folded").str.contains(unaccented(search), literal=True)
    language, _ = split_tag(search)
    if not language:
        found |= searching.holds_words(pl.col("folded"), search)
    if view.list == "unscored":
        found |= pl.col("tag").is_in(measurement.knowledge.taxonomy.search(search))
    rows = tags.to_frame("tag").with_columns(folded=searching.folded(pl.col("tag")))
    return rows.select(found).to_series().to_numpy()


def products(measurement: Measurement, view: View, names: ProductNames) -> Listing:
    found = searched(measurement, view, names)

    def rows(start: int, stop: int) -> list[Row]:
        page = found[start:stop]
        names.read(page.filter(pl.col("problem") != "absent")["barcode"])
        shown = []
        for rank, barcode, live, problem in page.select("rank", "barcode", "live", "problem").rows():
            name = _name(barcode, problem, names)
            line = row("product", barcode, name, rank=rank, remark="" if name == barcode else barcode)
            shown.append(line | {"live": figures.number(live), "problem": titles.BUCKET_TITLES[problem]})
        return shown

    return Listing(found.height, rows, "These need work in the catalog.", lambda keys: _among(keys, found["barcode"]))


def _name(barcode: str, problem: str, names: ProductNames) -> str:
    return barcode if problem == "absent" else names.of(barcode)


def doubts(measurement: Measurement, view: View, names: ProductNames) -> Listing:
    found = _doubts(measurement, view, names)

    def rows(start: int, stop: int) -> list[Row]:
        return _doubt_rows(doubt_queue.in_words(found[start:stop], measurement.racks), measurement)

    return Listing(found.height, rows, _ABOUT_DOUBTS, lambda keys: _among(keys, found["barcode"]))


def _doubts(measurement: Measurement, view: View, names: ProductNames) -> pl.DataFrame:
    """Those that match the search, still without their words, which take far longer."""
    in_view = [measurement.condition] if measurement.condition else measurement.conditions
    rows = doubt_queue.ranked(measurement.racks, in_view, view.weight)
    if not view.search.strip():
        return rows
    is_named = pl.col("barcode").is_in(names.search(view.search)["barcode"].implode())
    return rows.filter(is_named | _has_digits(view.search))


def _doubt_rows(found: pl.DataFrame, measurement: Measurement) -> list[Row]:
    proposed = measurement.ledger.proposed_answers(measurement.conditions)
    rows = []
    for line in found.iter_rows(named=True):
        barcode, condition = line["barcode"], line["condition"]
        shown = row("product", barcode, line["product_name"] or barcode, condition, remark=unmarked(line["detail"]))
        shown |= {"rank": line["rank"], "score": figures.number(line["score"])}
        if (barcode, condition) in proposed:
            shown["status"] = "proposed"
        rows.append(shown)
    return rows
