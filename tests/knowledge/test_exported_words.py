import json

import pytest

from tests.worlds import write
from workbench import WorkbenchError
from workbench.knowledge import taxonomy_files

FILES = {"en:salt": {"name": {"en": "salt"}}, "en:oat": {"name": {"en": "oat"}, "synonyms": {"en": ["meal"]}}}


def loaded(*exports):
    documents = [FILES, *({"_workbench": {"version": 2, "named": {}, "ignored": []} | own} for own in exports)]
    return taxonomy_files.load([write(f"{place}.json", json.dumps(each)) for place, each in enumerate(documents)])


def split(*parts, traces=False):
    return {"splits": {"en:meal": {"parts": parts, "traces": traces}}}


def test_a_split_gives_its_parts_and_a_later_export_replaces_it():
    assert loaded(split("en:salt", "en:oat")).ingredients_of("en:meal") == ("en:salt", "en:oat")
    assert loaded(split("en:oat", traces=True)).traces_of("en:meal") == ("en:oat",)
    assert loaded(split("en:salt", "en:oat"), {"named": {"en:meal": "en:salt"}}).identify("en:meal") == "en:salt"


@pytest.mark.parametrize("own", [{"disputed": ["en:meal"]}, {"named": {"en:meal": "en:x"}}, split("en:salt", "en:x")])
def test_a_word_that_is_disputed_or_has_lost_an_ingredient_is_a_gap(own):
    assert (loaded().is_unnamed("en:meal"), loaded(own).is_unnamed("en:meal")) == (False, True)


@pytest.mark.parametrize(("own", "why"), [(split(), "damaged"), ({"splits": []}, "damaged"), ({"version": 4}, "newer")])
def test_what_cannot_be_understood_is_an_error(own, why):
    with pytest.raises(WorkbenchError, match=why):
        loaded(own)
