"""How often a label's text alone stops an `ok`, by language: python -m benchmarks.languages DATA [--show HALF]

DATA holds labels/texts.jsonl.gz, labels/rules.csv.gz and the 2026 taxonomy, which has no synonyms. Each label has the
one tag en:water, so only its text can stop the `ok`. Its `truth` is model-labelled, by word lists on that same text.
The reader was tuned on the first half of the labels, which are those on the odd lines. The second half was held out.
"""

import argparse
import gzip
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.labels import labels_in
from benchmarks.timing import table
from workbench.answers.answer import Method, answer_for
from workbench.answers.doubts import Doubt
from workbench.knowledge import state
from workbench.knowledge.caution import Answer
from workbench.knowledge.state import Knowledge
from workbench.language import everyday
from workbench.language.phrasebook import LANGUAGES
from workbench.settings import resolve

HALVES = ("tuned", "held-out")


class Trial(NamedTuple):
    """One label and one allergen."""

    language: str
    half: str
    text: str
    allergen: str
    is_there: bool
    answer: Answer
    doubts: Sequence[Doubt]
    avoided_traces: Sequence[str]

    @property
    def is_stopped(self) -> bool:
        return self.answer != Answer.OK

    def is_stopped_without(self, *kinds: str) -> bool:
        return bool(self.avoided_traces) or any(doubt.kind not in kinds for doubt in self.doubts)


def trials(texts: Path, knowledge: Knowledge) -> Iterator[Trial]:
    # The texts are read as any catalog's are, which decodes their HTML entities.
    labels = {label.barcode: label for label in labels_in(texts)}
    with gzip.open(texts, "rt", encoding="utf-8") as lines:
        for number, line in enumerate(lines):
            row = json.loads(line)
            label = labels[row["code"]]
            language, half = row["lang"].partition("-")[0], HALVES[number % 2]
            for allergen, truth in row["truth"].items():
                if truth is not None:
                    found = answer_for(label, f"{allergen}-free", knowledge, Method())
                    outcome = (found.answer, found.doubts, found.avoided_traces)
                    yield Trial(language, half, label.text, allergen, truth != "absent", *outcome)


def summary(title: str, own: Sequence[Trial]) -> list[str]:
    there = [trial for trial in own if trial.is_there]
    absent = [trial for trial in own if not trial.is_there]
    return [
        title,
        _share([trial.is_stopped for trial in there]),
        _share([trial.is_stopped_without("unread", "cut") for trial in there]),
        _share([trial.is_stopped_without("cut") for trial in absent]),
        _share([trial.is_stopped_without("unread", "cut") for trial in absent]),
    ]


def _share(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes):,} of {len(outcomes):,} ({sum(outcomes) / max(len(outcomes), 1):.1%})"


def show(own: Sequence[Trial]) -> None:
    for trial in own:
        if trial.is_there and not trial.is_stopped:
            print(f"missed {trial.language} {trial.allergen}: {trial.text!r}")
        elif not trial.is_there and trial.is_stopped_without("unread", "cut"):
            details = [doubt.detail for doubt in trial.doubts]
            print(f"stopped {trial.language} {trial.allergen}: {details or trial.avoided_traces}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--show", choices=HALVES, help="print the labels of one half that are missed or stopped wrongly"
    )
    parser.add_argument(
        "--without-other-names", action="store_true", help="leave out our everyday names for the other languages"
    )
    given = parser.parse_args()
    if given.without_other_names:
        everyday.LANGUAGES = LANGUAGES
    taxonomy, rules = given.data / "taxonomy/ingredients-2026.json.gz", given.data / "labels/rules.csv.gz"
    found = list(trials(given.data / "labels/texts.jsonl.gz", state.load(resolve(taxonomy=taxonomy, rules=rules))))

    rows = []
    for group, is_ours in (("Our languages", True), ("Other languages", False)):
        own = [trial for trial in found if (trial.language in LANGUAGES) == is_ours]
        rows += [summary(f"{group}, {half}", [trial for trial in own if trial.half == half]) for half in HALVES]
        for language in sorted({trial.language for trial in own}):
            rows.append(summary(language, [trial for trial in own if trial.language == language]))
    table(["Labels", "There: stopped", "By a name", "Absent: stopped, cut aside", "By a name"], rows)
    if given.show:
        show([trial for trial in found if trial.half == given.show])


if __name__ == "__main__":
    main()
