import json
import os
import pickle
from pathlib import Path

import pytest

from tests.worlds import write
from workbench.knowledge import taxonomy_cache, taxonomy_files
from workbench.knowledge.treatments import BROUGHT
from workbench.reader.index import NameIndex

SOURCE = "en: wheat, common wheat\nfr: blé\nallergens:en: en:gluten\n\n< en: wheat\n< en: nothing\nen: spelt\n"


@pytest.fixture
def folder(monkeypatch):
    monkeypatch.setattr(taxonomy_cache, "_LEAST_BYTES", 1)
    write("taxonomy/more.json", json.dumps({"en:rye": {"name": {"fr": "blé"}}}))
    return write("taxonomy/ingredients.txt", SOURCE).parent


def test_a_second_load_reads_no_file_and_gives_the_same(folder, monkeypatch):
    expected = taxonomy_files.load([folder])
    assert expected.problems and expected.shared
    assert taxonomy_cache.load([folder], "utf-8") == expected
    monkeypatch.delattr(taxonomy_files, "load")
    assert taxonomy_cache.load([folder], "utf-8") == expected


def test_a_changed_a_new_and_a_removed_file_are_seen(folder):
    def ids():
        return set(taxonomy_cache.load([folder], "utf-8").entries) - BROUGHT.keys()

    assert ids() == {"en:wheat", "en:spelt", "en:rye"}
    write(folder / "ingredients.txt", SOURCE.replace("spelt", "kamut"))
    assert ids() == {"en:wheat", "en:kamut", "en:rye"}
    write(folder / "oat.json", json.dumps({"en:oat": {}}))
    assert ids() == {"en:wheat", "en:kamut", "en:rye", "en:oat"}
    (folder / "more.json").unlink()
    assert ids() == {"en:wheat", "en:kamut", "en:oat"}


def test_a_cache_that_is_damaged_or_cannot_be_written_is_done_without(folder, monkeypatch):
    expected = taxonomy_cache.load([folder], "utf-8")
    [kept] = Path(os.environ["XDG_CACHE_HOME"]).rglob("*.pickle")
    kept.write_bytes(kept.read_bytes().replace(b"spelt", b"spilt"))
    assert taxonomy_cache.load([folder], "utf-8") == expected
    monkeypatch.setenv("XDG_CACHE_HOME", str(write("file", "")))
    assert taxonomy_cache.load([folder], "utf-8") == expected


def test_nothing_but_a_taxonomy_is_read_back(folder, monkeypatch):
    other = pickle.dumps(Path("other"))
    monkeypatch.setattr(pickle, "dumps", lambda _: other)
    expected = taxonomy_cache.load([folder], "utf-8")
    assert taxonomy_cache.load([folder], "utf-8") == expected


def test_the_index_of_names_is_built_once(folder, monkeypatch):
    expected = taxonomy_cache.load([folder], "utf-8").reader.read("Spelt, dried blé.")
    monkeypatch.delattr(NameIndex, "_add")
    assert taxonomy_cache.load([folder], "utf-8").reader.read("Spelt, dried blé.") == expected
