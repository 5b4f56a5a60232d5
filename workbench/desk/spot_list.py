"""The list of labels that a spot check has picked, and its draws."""

from dataclasses import replace

from workbench.analysis import spot_checks
from workbench.curation import spot
from workbench.curation.spot import LabelToRead
from workbench.deciding.products import Products
from workbench.deciding.requests import Curator
from workbench.deciding.submit import submit
from workbench.desk.listing import Listing, Row, row
from workbench.desk.session import Desk, State, View
from workbench.errors import WorkbenchError
from workbench.figures import counted
from workbench.wording import about_spot_checks

_HOW = "Read each label. Y confirms that it is ok. If it is not, give its answer or correct it."


def listing(desk: Desk, state: State, view: View) -> Listing:
    measurement = state.measurement
    results = spot_checks.results(measurement)
    proposed = measurement.ledger.proposed_answers(measurement.conditions)
    labels = to_read(desk, state, view)
    newest = {each.condition: each for each in results}
    about = [about_spot_checks.finding(each) for each in newest.values()] or [about_spot_checks.NONE_YET]
    about.append(_HOW if labels else about_spot_checks.METHOD)
    return Listing.of([_row(each, proposed) for each in labels], view.search, " ".join(about))


def to_read(desk: Desk, state: State, view: View) -> list[LabelToRead]:
    measurement = state.measurement
    key = "spot", state.version, view.condition
    return desk.derived.get(key, lambda: spot.to_read(spot_checks.results(measurement), measurement))


def draw(desk: Desk, view: View, size: int) -> str:
    """Saves a new draw, and says so."""
    with desk.saving(view) as measurement:
        # A draw cannot be taken back, so a second click, or a second curator, must not make another.
        if spot.to_read(spot_checks.results(measurement), measurement):
            raise WorkbenchError("Labels of the last draw are still to be read.", remedy="Read those first.")
        settings = replace(measurement.settings, weight=view.weight)
        request = spot.new_draw(replace(measurement, settings=settings), size)
        curator = Curator.of(settings, view.curator)
        desk.saved(submit(request, measurement.ledger, curator, Products(settings, measurement.catalog), save=True))
    labels = counted(len(set(request.draw.picks)), "label")
    return f"Drawn for {request.draw.condition}: {counted(size, 'pick')}, and so {labels} to read."


def _row(each: LabelToRead, proposed: set[tuple[str, str]]) -> Row:
    barcode = each.label.barcode
    shown = row("product", barcode, each.product_name or barcode, each.condition, times=each.times)
    if (barcode, each.condition) in proposed:
        shown["status"] = "proposed"
    return shown
