"""What `in_tag_form` does for one tag, for many at once."""

import polars as pl

from workbench.language.tags import PREFIX, in_tag_form

# Most tags are like this, and so are in tag form already.
_PLAIN = f"^{PREFIX}:[a-z0-9]+(?:-[a-z0-9]+)*$"


def in_tag_forms(tags: pl.Series) -> pl.Series:
    others = (~tags.str.contains(_PLAIN)).arg_true()
    forms = pl.Series([in_tag_form(tag) for tag in tags.gather(others).to_list()], dtype=pl.String)
    return tags.clone().scatter(others, forms)
