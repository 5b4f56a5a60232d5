"""The desk's six tabs. A tab shows one of its lists at a time, and opens on the first."""

from workbench.wording.titles import QUEUE_TITLES

# By a tab's title, the names of its lists and their titles.
TABS = {
    "Next": {"plan": "What to do next"},
    "Words": {
        "unnamed": QUEUE_TITLES["unnamed"],
        "rules": "Rules not placed",
        "read": "Read from known words",
        "deferred-unnamed": "Deferred",
    },
    "Ingredients": {
        "unscored": QUEUE_TITLES["unscored"],
        "deferred-unscored": "Deferred",
    },
    "Products": {
        "doubts": QUEUE_TITLES["doubts"],
        "spot": "Spot check",
        "products": QUEUE_TITLES["products"],
    },
    "Review": {"review": "Proposals and conflicts"},
    "History": {"history": "Every decision"},
}
LISTS = tuple(name for lists in TABS.values() for name in lists)
# The others are work that waits, and the page shows how much of it there is.
UNCOUNTED = ("plan", "history")
