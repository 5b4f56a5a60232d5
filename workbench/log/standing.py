"""Former names, until their callers have moved."""

from workbench.log.faults import Conflict, conflicts, torn, unapplied
from workbench.log.loading import Files, earlier, load
from workbench.log.statuses import adopted, decided, listed, made, said

__all__ = [
    "Conflict",
    "Files",
    "adopted",
    "conflicts",
    "decided",
    "earlier",
    "listed",
    "load",
    "made",
    "said",
    "torn",
    "unapplied",
]
