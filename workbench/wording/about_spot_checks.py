"""What a spot check has found, in words."""

import math

from workbench.figures import counted

NONE_YET = "No spot check has been drawn, so nobody knows how often an ok is wrong."
METHOD = (
    "A draw picks at random among the products that are ok, in proportion to demand, and a person reads each label. "
    "The bound holds with 95% confidence, and only for what a reader of the label can see."
)


def bound(at_most: float) -> str:
    """It is rounded up, so that it never promises more than was found."""
    return f"{math.ceil(round(at_most * 1000, 6)) / 10:g}%"


def finding(condition: str, at: str, size: int, read: int, wrong: int, at_most: float, to_halve: int) -> str:
    drawn = f"drawn on {at[:10]}"
    if not read:
        return f"None of the {counted(size, 'pick')} for {condition}, {drawn}, has been read yet."
    said = f"At most {bound(at_most)} of the demand on ok is wrong for {condition}."
    found = f"{wrong or 'none'} {'were' if wrong > 1 else 'was'} wrong"
    unread = size - read
    if not unread:
        said += f" Of {counted(size, 'pick')}, {drawn}, {found}."
    else:
        said += f" Of {counted(size, 'pick')}, {drawn}, {found}, and the {unread:,} still unread count as wrong."
    if to_halve <= unread:
        return f"{said} Reading {to_halve:,} more would halve the bound, if they are right."
    larger = size + to_halve - unread
    return (
        f"{said} Halving the bound takes {counted(to_halve, 'more reading')}: a draw of {larger:,} with no more wrong."
    )
