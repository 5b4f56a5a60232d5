"""A frame that is kept for hours should hold no more memory than its own values need."""

import polars as pl


def compacted(frame: pl.DataFrame) -> pl.DataFrame:
    """With copies of its columns, since a column keeps alive all of the query's result that it was taken from."""
    return pl.DataFrame(_copied(column) for column in frame)


def _copied(column: pl.Series) -> pl.Series:
    if column.dtype == pl.String:
        return column + ""
    if column.dtype == pl.List(pl.String):
        # By way of numbers, so that a tag which repeats is held once.
        return column.cast(pl.List(pl.Categorical)).cast(column.dtype)
    return column.gather(pl.int_range(len(column), eager=True))
