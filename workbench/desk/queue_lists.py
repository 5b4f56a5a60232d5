"""The tabs that show a queue, and the plan."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from workbench import figures
from workbench.analysis.names import labels
from workbench.analysis.plan import Plan
from workbench.desk.listing import Listing, Row, matches, row
from workbench.desk.session import View
from workbench.language.tags import SPELT_OUT, plain, split_tag, unaccented
from workbench.log.kinds import OnProduct
from workbench.measurement import order
from workbench.measurement.naming import GAP_QUEUES
from workbench.measurement.value import Measurement
from workbench.notices import some
from workbench.wording import about_plan, titles
from workbench.wording.tables import for_table

_ABOUT_GAPS = "Score is seed (the popularity that came with the catalog) plus weight × live (our own lookups)."
_ABOUT_DOUBTS = "Something on the label tells against the answer that its list of ingredients gives."
_FIGURES = ("products", "seed", "live", "score", "only_gap")
_ACCENTS = "[\u0300-\u036f]"


def searched(measurement: Measurement, view: View) -> pl.DataFrame:
    """The whole queue of the tab, as far as it matches the search."""
    rows = measurement.queue(view.tab, view.weight, limit=None)
    if not view.search.strip():
        return rows
    if view.tab in GAP_QUEUES:
        return rows.filter(pl.Series(_matching(measurement, rows["tag"], view)))
    digits = "".join(view.search.split()).lstrip("0")
    found = rows["barcode"].str.contains(digits, literal=True)
    if view.tab == "doubts":
        texts = rows.select("product_name", "condition", "kind", "detail").fill_null("").iter_rows()
        found |= pl.Series([matches(view.search, *each) for each in texts], dtype=pl.Boolean)
    return rows.filter(found)


def gaps(measurement: Measurement, view: View) -> Listing:
    standings = measurement.standings(view.tab, GAP_QUEUES)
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
    table = for_table(measurement, view.tab, measurement.with_only_gap(ranked, view.weight), view.weight)
    rows = []
    for line in table.iter_rows(named=True):
        line |= {column: figures.number(line[column]) for column in _FIGURES}
        line |= row("gap", line["tag"], line["name"], queue=view.tab, remark=line["tag"])
        if line["tag"] in measurement.proposed:
            line["status"] = "proposed"
        rows.append(line)
    return rows


def _matching(measurement: Measurement, tags: pl.Series, view: View) -> np.ndarray:
    search = view.search.strip().lower()
    bare = tags.str.to_lowercase().str.normalize("NFKD").str.replace_all(_ACCENTS, "").str.replace_many(SPELT_OUT)
    found = bare.str.contains(unaccented(search), literal=True)
    language, _ = split_tag(search)
    words = plain(search).split()
    if words and not language:
        found |= pl.select(pl.all_horizontal(bare.str.contains(word, literal=True) for word in words)).to_series()
    if view.tab == "unscored":
        found |= tags.is_in(measurement.knowledge.taxonomy.search(search))
    return found.to_numpy()


def products(measurement: Measurement, view: View) -> Listing:
    found = searched(measurement, view)

    def rows(start: int, stop: int) -> list[Row]:
        return [
            row(
                "product", barcode, barcode, rank=rank, live=figures.number(live), problem=titles.BUCKET_TITLES[problem]
            )
            for rank, barcode, live, problem in found.select("rank", "barcode", "live", "problem")[start:stop].rows()
        ]

    return Listing(found.height, rows, "These need work in the catalog.")


def doubts(measurement: Measurement, view: View) -> Listing:
    if view.search.strip():
        found = searched(measurement, view)
        return Listing(found.height, lambda start, stop: _doubt_rows(found[start:stop], measurement), _ABOUT_DOUBTS)

    def top(start: int, stop: int) -> list[Row]:
        return _doubt_rows(measurement.queue("doubts", view.weight, stop)[start:], measurement)

    return Listing(measurement.open_doubts(view.weight).height, top, _ABOUT_DOUBTS)


def _doubt_rows(found: pl.DataFrame, measurement: Measurement) -> list[Row]:
    waiting = measurement.ledger.history.waiting.values()
    proposed = {record.act.barcode for record in waiting if isinstance(record.act, OnProduct)}
    rows = []
    for line in found.iter_rows(named=True):
        barcode = line["barcode"]
        shown = row("product", barcode, line["product_name"] or barcode, line["condition"], remark=line["detail"])
        shown |= {"rank": line["rank"], "score": figures.number(line["score"])}
        if barcode in proposed:
            shown["status"] = "proposed"
        rows.append(shown)
    return rows


def plan(found: Plan, measurement: Measurement, view: View) -> Listing:
    """The steps that are still to do."""
    gaps = measurement.gaps.filter(pl.col("tag").is_in(found.steps["closes"].explode().implode()))
    still_open = set(gaps["tag"]) - set(measurement.ledger.hidden()) - measurement.proposed
    rows = [
        _step(step, measurement)
        for step in found.steps.iter_rows(named=True)
        if still_open.intersection(step["closes"])
    ]
    about = [f"{found.steps.height - len(rows):,} of {found.steps.height:,} done.", about_plan.plan(found)]
    if (view.families or view.avoid_settles) and not view.condition:
        about.append("Both switches need a condition.")
    return Listing.of(rows, view.search, " ".join(about))


def _step(step: Row, measurement: Measurement) -> Row:
    tag, unlocks = step["tag"], figures.number(step["unlocks"])
    why = f"Step {step['step']} unlocks a demand of {unlocks}"
    if step["goes_with"]:
        why += f", with {some(labels(measurement, step['goes_with']))}"
    shown = row("gap", tag, measurement.knowledge.taxonomy.label(tag), queue=step["queue"], remark=tag, why=f"{why}.")
    scope = "family" if step["family"] else "self"
    return shown | {"step": step["step"], "scope": scope, "closes": len(step["closes"]), "unlocks": unlocks}
