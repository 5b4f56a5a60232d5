"""The rows of each list that tabs.py names, and what else a search finds."""

from workbench.curation.unplaced import unplaced_names
from workbench.desk import log_lists, next_steps, queue_lists, read_list, rule_list, spot_list
from workbench.desk.listing import Listing, Row, row
from workbench.desk.searching import barcode_in
from workbench.desk.session import Desk, State, View
from workbench.measurement.naming import GAP_QUEUES

_ABOUT_RULES = "These rules score nothing yet, since no ingredient has their name or only a synonym names it."
_ABOUT_DEFERRED = "Each comes back on its date, and is a gap meanwhile. You can decide on it now."
_ABOUT_REVIEW = "A proposal changes nothing until a colleague approves it. In a conflict, the cautious side holds."
# The lists in which a search also finds ingredients, or products, that need no work.
_FINDING_INGREDIENTS = ("plan", "unscored")
_FINDING_PRODUCTS = ("plan", "doubts", "products")
_MOST_INGREDIENTS, _MOST_PRODUCTS = 25, 200


def own_listing(desk: Desk, state: State, view: View) -> Listing:
    measurement, ledger = state.measurement, state.measurement.ledger
    match view.list:
        case "plan":
            return next_steps.listing(desk, state, view)
        case "unnamed" | "unscored":
            return queue_lists.gaps(measurement, view)
        case "deferred-unnamed" | "deferred-unscored":
            queue = view.list.removeprefix("deferred-")
            return Listing.of(log_lists.deferred_rows(ledger, queue), view.search, _ABOUT_DEFERRED)
        case "rules":
            rows = rule_list.rows(unplaced_names(measurement.knowledge), measurement)
            return Listing.of([*rows, *rule_list.synonym_rows(measurement)], view.search, _ABOUT_RULES)
        case "read":
            return read_list.listing(measurement, view)
        case "spot":
            return spot_list.listing(desk, state, view)
        case "doubts":
            return queue_lists.doubts(measurement, view, desk.names)
        case "products":
            return queue_lists.products(measurement, view, desk.names)
        case "review":
            rows = [*log_lists.conflict_rows(desk, state), *log_lists.proposal_rows(desk, ledger)]
            return Listing.of(rows, view.search, _ABOUT_REVIEW)
        case _:
            return log_lists.history(ledger, view.search, desk.names)


def listing(desk: Desk, state: State, view: View) -> Listing:
    """With what else the search finds, after the list's own rows."""
    own = own_listing(desk, state, view)
    if not view.search.strip():
        return own
    others = {each["key"]: each for each in _found_elsewhere(desk, state, view)}
    listed = own.among(list(others))
    return own.followed_by([each for key, each in others.items() if key not in listed])


def _found_elsewhere(desk: Desk, state: State, view: View) -> list[Row]:
    ledger = state.measurement.ledger
    taxonomy = ledger.knowledge.taxonomy
    barcode = barcode_in(view.search)
    if barcode:
        return [row("product", barcode, desk.names.of(barcode), remark="Open this product")]
    rows = []
    if view.list in _FINDING_INGREDIENTS:
        keys = taxonomy.search(view.search)[:_MOST_INGREDIENTS]
        rows += [row("gap", key, taxonomy.label(key), remark="Open this ingredient") for key in keys]
    if view.list == "unnamed":
        read = read_list.listing(state.measurement, view).rows(0, _MOST_INGREDIENTS)
        rows += [row("gap", each["tag"], each["name"], status="read", remark=each["parts"]) for each in read]
    if view.list in GAP_QUEUES:
        deferred = Listing.of(log_lists.deferred_rows(ledger, view.list), view.search)
        rows += [each | {"status": "deferred", "queue": None} for each in deferred.rows(0, deferred.total)]
    if view.list in _FINDING_PRODUCTS:
        found = desk.names.search(view.search).head(_MOST_PRODUCTS).rows()
        rows += [row("product", code, name, remark=f"Open this product, {code}") for code, name in found]
    return rows
