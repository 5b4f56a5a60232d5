"""How well labels are read, on real products: python -m benchmarks.labels DATA [--show]

DATA holds sample/products-full.jsonl.gz, sample/rules.csv and taxonomy/. Every ingredient gets a verdict: the sample's
`avoid` rules, and `ok` for all others. The allergens that a product declares in its own column are the truth.
"""

import argparse
import csv
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from workbench.answers.answer import Method, answer_for
from workbench.answers.counting import Counting
from workbench.answers.label import Label
from workbench.answers.reading import label_of
from workbench.knowledge import state, taxonomy_files
from workbench.knowledge.state import Knowledge
from workbench.settings import resolve
from workbench.sources import connect
from workbench.sources.queries import Queries, Scope

ALLERGENS = {"gluten-free": "en:gluten", "milk-free": "en:milk"}
TAXONOMIES = ("ingredients-2026.json.gz", "ingredients-2023.full.json.gz")
_HARMLESS = ("en:water",)


def labels_in(catalog: Path) -> list[Label]:
    with connect.catalog(resolve(catalog=catalog)).transaction() as view:
        return [label_of(row) for rows in Queries(view, Scope()).served_labels() for row in rows.iter_rows(named=True)]


def all_scored(taxonomy: Path, sample_rules: Path) -> Knowledge:
    with sample_rules.open(encoding="utf-8") as file:
        rules = [(row["condition"], row["ingredient"], row["verdict"]) for row in csv.DictReader(file)]
    avoided = [rule for rule in rules if rule[2] == "avoid"]
    roots = [entry.id for entry in taxonomy_files.load([taxonomy]).entries.values() if not entry.parents]
    harmless = [(condition, root, "ok") for condition in ALLERGENS for root in roots]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "rules.csv")
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("condition", "ingredient", "verdict"), *avoided, *harmless])
        return state.load(resolve(taxonomy=taxonomy, rules=path))


def judge_reading(labels: Sequence[Label], knowledge: Knowledge, condition: str, show: bool) -> None:
    allergen, method = ALLERGENS[condition], Method(Counting.PRINTED_OR_NOT_IMPLIED)

    def by_text_alone(label: Label) -> str:
        return answer_for(Label(label.barcode, _HARMLESS, text=label.text), condition, knowledge, method).answer

    declaring = [label for label in labels if allergen in label.allergens and label.text]
    missed = [label for label in declaring if by_text_alone(label) == "ok"]
    _say(condition, "of those that declare it and have a text are stopped", len(declaring) - len(missed), declaring)

    answers = {label: answer_for(replace(label, traces=()), condition, knowledge, method) for label in labels}
    ok_by_tags = [label for label, answer in answers.items() if answer.by_tags == "ok"]
    doubted = [label for label in ok_by_tags if answers[label].doubts and allergen not in label.allergens]
    _say(condition, "of the ok answers are doubted, though they do not declare it", len(doubted), ok_by_tags)

    warning = [label for label in ok_by_tags if allergen in label.traces and allergen not in label.allergens]
    as_traces = [label for label in warning if answers[label].answer == "limit"]
    _say(condition, "of the ok answers with it in their traces get limit from the text", len(as_traces), warning)

    if show:
        for label in missed:
            print(f"    missed {label.barcode}: {label.text!r}")
        for label in doubted:
            print(f"    doubted {label.barcode}: {answers[label].doubts[0].detail} {label.text!r}")


def _say(condition: str, what: str, count: int, among: Sequence[Label]) -> None:
    print(f"  {condition}: {count:,} of {len(among):,} ({count / max(len(among), 1):.1%}) {what}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--catalog", type=Path, action="append", help="other products than the sample's")
    parser.add_argument("--show", action="store_true", help="print the labels that are missed or doubted")
    given = parser.parse_args()
    catalogs = given.catalog or [given.data / "sample/products-full.jsonl.gz"]
    labels = [label for catalog in catalogs for label in labels_in(catalog)]
    for name in TAXONOMIES:
        print(f"{len(labels):,} products, {name}")
        knowledge = all_scored(given.data / "taxonomy" / name, given.data / "sample/rules.csv")
        for condition in ALLERGENS:
            judge_reading(labels, knowledge, condition, given.show)


if __name__ == "__main__":
    main()
