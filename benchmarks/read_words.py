"""What reading words from known words gains, what it risks and what it costs: python -m benchmarks.read_words DATA

DATA holds sample/ and taxonomy/. `--draw N` prints N read words at random beside their labels, for a reader to judge.
`--tags N` times the reading of so many distinct tags, which are made by recombining the words of the sample's.
"""

import argparse
import csv
import os
import random
import tempfile
import time
from pathlib import Path

import polars as pl

import workbench
from benchmarks.labels import labels_in
from workbench.answers.bulk.tags import named
from workbench.knowledge import state, taxonomy_files
from workbench.knowledge.allergens import Allergens
from workbench.knowledge.state import Knowledge
from workbench.language.tags import in_tag_form, plain, split_tag, words
from workbench.measurement.value import Measurement
from workbench.settings import resolve

NEW, OLD = "taxonomy/ingredients-2026.json.gz", "taxonomy/ingredients-2023.full.json.gz"
CONDITION = "gluten-free"
_SEED = 20
# In letters.
_AROUND = 25


def all_scored(data: Path, taxonomy: Path, folder: Path) -> Path:
    """The sample's `avoid` rules, and an `ok` of its own on every other entry and treatment."""
    with (data / "sample/rules.csv").open(encoding="utf-8") as file:
        rules = [row for row in csv.DictReader(file) if (row["condition"], row["verdict"]) == (CONDITION, "avoid")]
    known = taxonomy_files.load([taxonomy])
    avoided = {member for rule in rules for member in known.family(rule["ingredient"])}
    path = folder / "rules.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [(CONDITION, key, "avoid" if key in avoided else "ok", "self") for key in known.entries]
        csv.writer(file).writerows([("condition", "ingredient", "verdict", "scope"), *rows])
    return path


def measured(data: Path, taxonomy: Path, folder: Path, read_words: bool, read_labels: bool = True) -> Measurement:
    return workbench.measure(
        catalog=data / "sample/products-full.jsonl.gz",
        scans=data / "sample/scans.csv",
        taxonomy=taxonomy,
        rules=all_scored(data, taxonomy, folder),
        decisions=folder / "none.jsonl",
        read_words=read_words,
        read_labels=read_labels,
        shelf=True,
    )


def unknown_share(measurement: Measurement) -> float:
    """Of the demand on the products that have tags."""
    demand = pl.concat(judged.rack.demand for judged in measurement.racks)
    scores = dict(demand.select("barcode", pl.col("seed") + measurement.weight * pl.col("live")).rows())
    tagged = [each for each in workbench.product(list(scores), measurement) if each.tags]
    unknown = sum(scores[each.barcode] for each in tagged if each.answers[CONDITION] == "unknown")
    return float(unknown / sum(scores[each.barcode] for each in tagged))


def gains(data: Path, folder: Path) -> None:
    for taxonomy in (NEW, OLD):
        for read_labels in (False, True):
            before, after = (measured(data, data / taxonomy, folder, each, read_labels) for each in (False, True))
            unnamed = [each.queue("unnamed", limit=None).height for each in (before, after)]
            how = "with the labels" if read_labels else "by the tags alone"
            print(f"{taxonomy}, {how}: unknown falls from {unknown_share(before):.1%} to {unknown_share(after):.1%}")
            print(f"  unnamed words fall from {unnamed[0]:,} to {unnamed[1]:,}")


def lost_allergens(data: Path) -> None:
    """Contributors have since placed these words. A reading must have every allergen that their entry has."""
    knowledge = state.load(resolve(taxonomy=data / OLD))
    taxonomy = knowledge.taxonomy
    with (data / "taxonomy/placed-after-2023.csv").open(encoding="utf-8") as file:
        placed = {row["tag"]: row["right_answers"].split("|") for row in csv.DictReader(file)}
    read = {tag: split for tag in placed if (split := taxonomy.split_of(tag))}
    with_allergen, lost = 0, []
    for tag, split in read.items():
        right = _allergens_of(placed[tag], knowledge)
        with_allergen += bool(right)
        if missing := right - _allergens_of(list(split.parts), knowledge):
            lost.append(
                f"  {tag} is {' | '.join(placed[tag])}, read as {', '.join(split.parts)}; lacks {sorted(missing)}"
            )
    print(f"{len(read):,} of {len(placed):,} placed words are read")
    print(f"{with_allergen:,} of those have an allergen, and {len(lost)} lose one")
    print("\n".join(lost))


def _allergens_of(keys: list[str], knowledge: Knowledge) -> set[str]:
    allergens = Allergens(knowledge.taxonomy)
    return {each.allergen for key in keys for each in allergens.listed(key) if not each.likely}


def draw(data: Path, count: int, seed: int) -> None:
    """Each beside the part of a label that has its longest word."""
    taxonomy = state.load(resolve(taxonomy=data / NEW)).taxonomy
    labels = labels_in(data / "sample/products-full.jsonl.gz")
    texts = {in_tag_form(tag): label.text for label in labels for tag in label.printed or label.tags}
    read = sorted(tag for tag in texts if taxonomy.split_of(tag))
    for tag in random.Random(seed).sample(read, count):
        parts = [taxonomy.label(part) for part in (*taxonomy.ingredients_of(tag), *taxonomy.traces_of(tag))]
        text, own = plain(texts[tag]), plain(words(tag))
        place = text.find(own) if own in text else max(text.find(max(own.split(), key=len)), 0)
        around = text[max(place - _AROUND, 0) : place + len(own) + _AROUND]
        print(f"{tag} = {'may contain ' if taxonomy.traces_of(tag) else ''}{', '.join(parts)} | {around}")


def cost(data: Path, folder: Path, count: int) -> None:
    """Each made-up tag is a real unnamed one with one word changed for another real word of its language."""
    real = measured(data, data / NEW, folder, read_words=False).queue("unnamed", limit=None)["tag"].sort().to_list()
    vocabulary: dict[str | None, list[str]] = {}
    for tag in real:
        vocabulary.setdefault(split_tag(tag)[0], []).extend(words(tag).split())
    chance, tags = random.Random(_SEED), set(real)
    while len(tags) < count:
        tag = chance.choice(real)
        language, own = split_tag(tag)[0], words(tag).split()
        own[chance.randrange(len(own))] = chance.choice(vocabulary[language])
        tags.add(f"{language}:{'-'.join(own)}")
    frame = pl.DataFrame({"tag": sorted(tags)})
    os.environ["XDG_CACHE_HOME"] = str(folder)
    for what, read_words in (("not reading", False), ("reading, the first time", True), ("reading, cached", True)):
        taxonomy = state.load(resolve(taxonomy=data / NEW, read_words=read_words)).taxonomy
        start = time.process_time()
        found = named(frame, taxonomy, keep=True)
        print(
            f"{len(tags):,} tags, {what}: {time.process_time() - start:.2f} CPU s; {found['parts'].count():,} are read"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--draw", type=int)
    parser.add_argument("--seed", type=int, default=_SEED)
    parser.add_argument("--tags", type=int)
    parser.add_argument("--placed", action="store_true", help="only the test against the placed words")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if asked.draw:
            draw(asked.data, asked.draw, asked.seed)
        elif asked.tags:
            cost(asked.data, Path(folder), asked.tags)
        else:
            if not asked.placed:
                gains(asked.data, Path(folder))
            lost_allergens(asked.data)


if __name__ == "__main__":
    main()
