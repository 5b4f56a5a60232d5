"""The bundled demo is what its generator writes, and is sound."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from workbench.knowledge import taxonomy_files
from workbench.language.tags import split_tag, tag_form

FIXTURES = Path(__file__).parents[2] / "data" / "fixtures"
DEMO = FIXTURES / "demo"


@pytest.mark.parametrize("hash_seed", ["0", "1"])
def test_generator_reproduces_the_committed_files(tmp_path: Path, hash_seed: str) -> None:
    command = [sys.executable, str(FIXTURES / "generate_demo.py"), str(tmp_path)]
    subprocess.run(command, check=True, env={**os.environ, "PYTHONHASHSEED": hash_seed})
    names = sorted(path.name for path in tmp_path.iterdir())
    assert names == ["products.jsonl", "rules.csv", "scans.csv", "taxonomy.json"]
    assert [name for name in names if (tmp_path / name).read_bytes() != (DEMO / name).read_bytes()] == []


def test_taxonomy_loads_without_problems() -> None:
    assert taxonomy_files.load([DEMO / "taxonomy.json"]).problems == ()


def test_every_rule_names_an_entry_once() -> None:
    entries = taxonomy_files.load([DEMO / "taxonomy.json"]).entries
    with (DEMO / "rules.csv").open(encoding="utf-8", newline="") as file:
        rules = [(row["condition"], row["ingredient"]) for row in csv.DictReader(file)]
    assert rules
    assert len(set(rules)) == len(rules)
    assert [ingredient for _, ingredient in rules if ingredient not in entries] == []


def test_every_printed_tag_is_on_its_label() -> None:
    for line in (DEMO / "products.jsonl").read_text(encoding="utf-8").splitlines():
        product = json.loads(line)
        for tag in product.get("ingredients_original_tags", []):
            language, words = split_tag(tag)
            _, label = split_tag(tag_form(language or "en", product["ingredients_text"]))
            assert f"-{words}-" in f"-{label}-", product["code"]
