"""What `in_tag_form` does for one tag, for many at once."""

import polars as pl

from workbench.language.tags import PREFIX, UNACCENT, UNACCENTED_LANGUAGES, in_tag_form

# Most tags are like this, and so are in tag form already.
_PLAIN = f"^{PREFIX}:[a-z0-9]+(?:-[a-z0-9]+)*$"
# Most others have only Western letters and common signs, and start with a letter or a digit. The rest go one by one.
_LETTERS = "A-Za-z0-9À-ÖØ-öø-ÿœŒ"
_SIGNS = r"""-\s\xa0.,;:!?'’"()\[\]/_*%+°"""
_WESTERN = f"^{PREFIX}:[{_LETTERS}][{_SIGNS}{_LETTERS}]*$"


def in_tag_forms(tags: pl.Series) -> pl.Series:
    odd = tags.to_frame("tag").with_row_index("place").filter(~pl.col("tag").str.contains(_PLAIN))
    is_western = odd["tag"].str.contains(_WESTERN)
    western, others = odd.filter(is_western), odd.filter(~is_western)
    forms = tags.clone().scatter(western["place"], _of_western(western["tag"]))
    return forms.scatter(others["place"], pl.Series(map(in_tag_form, others["tag"].to_list()), dtype=pl.String))


def _of_western(tags: pl.Series) -> pl.Series:
    parts = tags.str.splitn(":", 2).struct.rename_fields(["language", "name"]).struct.unnest()
    language, name = parts["language"], parts["name"].str.to_lowercase()
    unaccented = name.str.replace_many(UNACCENT)
    name = unaccented.zip_with(language.is_in(list(UNACCENTED_LANGUAGES)), name)
    return language + ":" + name.str.replace_all(f"[{_SIGNS}]+", "-").str.strip_suffix("-")
