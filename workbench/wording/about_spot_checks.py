"""What a spot check has found, in words."""

import math

from workbench.analysis.spot_checks import DrawResult
from workbench.figures import counted

NONE_YET = "No spot check has been drawn, so nobody knows how often an ok is wrong."
METHOD = (
    "A draw picks at random among the products that are ok, in proportion to demand, and a person reads each label. "
    "The bound holds with 95% confidence, and only for what a reader of the label can see."
)


def bound(at_most: float) -> str:
    """It is rounded up, so that it never promises more than was found."""
    return f"{math.ceil(round(at_most * 1000, 6)) / 10:g}%"


def finding(result: DrawResult) -> str:
    picks = f"{counted(result.size, 'pick')} drawn on {result.at[:10]}"
    if not result.read:
        return f"For {result.condition}, none of the {picks} has been read yet."
    claim = f"At most {bound(result.at_most)} of the demand on ok is wrong for {result.condition}."
    wrong = f"{result.wrong or 'none'} {'were' if result.wrong > 1 else 'was'} found wrong"
    unread = result.size - result.read
    if unread:
        progress = f"For {result.condition}, {unread:,} of the {picks} {'are' if unread > 1 else 'is'} still to read"
        so_far = f"An unread pick counts as wrong, so the bound is {bound(result.at_most)} for now."
        return f"{progress}; of the others, {wrong}. {so_far} {_halving(result)}"
    return f"{claim} Of {picks}, {wrong}. {_halving(result)}"


def _halving(result: DrawResult) -> str:
    more, unread = result.to_halve, result.size - result.read
    if more <= unread:
        return f"Reading {more:,} more would halve the bound, if they are right."
    larger = result.size + more - unread
    return f"Halving the bound takes {counted(more, 'more reading')}: a draw of {larger:,} with no more wrong picks."
