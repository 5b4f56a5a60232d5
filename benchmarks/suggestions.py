"""How often suggestions agree with Open Food Facts' contributors, and how long they take.

    python -m benchmarks.suggestions DATA_FOLDER [--fit]

The folder, or its `taxonomy` subfolder, holds the files named below.
"""

import argparse
import csv
import random
import re
import string
import subprocess
import sys
import time
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from workbench.knowledge import taxonomy_files
from workbench.knowledge.taxonomy import Taxonomy
from workbench.suggestions import Suggester, Suggestion, spelling_variants
from workbench.suggestions.evidence import Examiner
from workbench.suggestions.names import Floats
from workbench.suggestions.spelling import read_tag
from workbench.suggestions.weights import WEIGHTS
from workbench.tags import split_tag

PLACEMENTS = "placed-after-2023.csv"
TAXONOMY_2023 = "ingredients-2023.full.json.gz"
TAXONOMY_2025 = "source-2025"
TAXONOMY_2026 = "ingredients-2026.json.gz"
LANGUAGES = ("en", "fr", "de", "es", "it", "nl")
RIDGE = 0.1
ADDITIVE_PART = re.compile(r"\w+:e\d{3,4}[a-z]?-?[ivx]+")

COLD_RUN = """
import sys
from workbench import suggestions
from workbench.knowledge import taxonomy_files
suggester = suggestions.Suggester(taxonomy_files.load([sys.argv[1]]))
for tag in sys.stdin.read().split():
    suggester.suggest(tag)
"""


@dataclass(frozen=True)
class Case:
    tag: str
    kind: str
    answers: frozenset[str]

    @property
    def held_out(self) -> bool:
        """By answer, so that one placement in six languages does not fall on both sides."""
        return zlib.crc32(min(self.answers).encode()) % 2 == 1

    @property
    def respelt_part(self) -> bool:
        """Versions write "e450iii" or "e450-iii", so a derived answer is E450 even where E450iii is an entry."""
        return bool(ADDITIVE_PART.fullmatch(self.tag))


def read_placements(path: Path) -> list[Case]:
    with path.open(encoding="utf-8", newline="") as file:
        return [
            Case(row["tag"], row["kind"], frozenset(row["right_answers"].split("|"))) for row in csv.DictReader(file)
        ]


def derive_placements(old: Taxonomy, new: Taxonomy) -> list[Case]:
    """Names that only the new taxonomy knows. The answer is their entry if the old one has it, else its parents."""

    def in_old(key: str) -> set[str]:
        if same := old.identify(key):
            return {same}
        return {found for parent in new.entries[key].parents for found in in_old(parent)}

    return [
        Case(tag, "name" if old.identify(key) else "child", frozenset(answers))
        for tag, key in sorted(new.names.items())
        if not old.identify(tag) and (answers := in_old(key))
    ]


def make_slips(taxonomy: Taxonomy, count: int, seed: int) -> list[Case]:
    """Known names with a typo or a wrong language prefix: common on labels, but never entered in a taxonomy."""
    chance = random.Random(seed)
    tags = sorted(tag for tag in taxonomy.names if tag[:2] in LANGUAGES and tag[2] == ":" and len(tag) > 7)
    tags = [tag for tag in tags if not any(map(str.isdigit, tag))]
    cases = []
    for tag in chance.sample(tags, count):
        at, letter = chance.randrange(4, len(tag) - 1), chance.choice(string.ascii_lowercase)
        pair = tag[at : at + 2]
        typo = tag[:at] + chance.choice([pair[1], pair[::-1], letter + pair, letter + pair[1]]) + tag[at + 2 :]
        kind, slip = chance.choice([("typo", typo), ("typo", typo), ("prefix", chance.choice(LANGUAGES) + tag[2:])])
        if not taxonomy.identify(slip):
            cases.append(Case(slip, kind, frozenset({taxonomy.names[tag]})))
    return cases


def fit(taxonomy: Taxonomy, cases: list[Case]) -> dict[str, float]:
    """The weights under which the right answers are likeliest, as `weights.confidences` reckons it."""
    examiner = Examiner(taxonomy)
    tables, marks = [], []
    for case in cases:
        evidence = examiner.examine(*read_tag(case.tag))
        if len(evidence.candidates):
            tables.append(np.column_stack([evidence.signs[sign] for sign in WEIGHTS]))
            marks.append([examiner.names.ids[entry] in case.answers for entry in evidence.candidates])
    signs, right, sizes = np.vstack(tables), np.concatenate(marks), [len(mark) for mark in marks]
    owner = np.repeat(np.arange(len(sizes)), sizes)
    none_right = np.bincount(owner, right) == 0

    def loss(weights: Floats) -> tuple[float, Floats]:
        odds = np.exp(signs @ weights)
        total, good = np.bincount(owner, odds) + 1, np.bincount(owner, odds * right) + none_right
        slope = (odds / total[owner] - odds * right / good[owner]) @ signs
        return float(np.log(total / good).sum() + RIDGE * weights @ weights), slope + 2 * RIDGE * weights

    fitted = minimize(loss, np.zeros(len(WEIGHTS)), jac=True, method="L-BFGS-B").x
    return {sign: round(float(weight), 1) for sign, weight in zip(WEIGHTS, fitted, strict=True)}


Results = list[tuple[Case, list[Suggestion]]]


def run(title: str, taxonomy: Taxonomy, cases: list[Case]) -> Results:
    started = time.perf_counter()
    suggester = Suggester(taxonomy)
    built = time.perf_counter() - started
    results, times = [], []
    for case in cases:
        started = time.perf_counter()
        results.append((case, suggester.suggest(case.tag)))
        times.append(1000 * (time.perf_counter() - started))
    print(f"\n{title}\n  built in {built:.1f} s; a word takes {np.median(times):.0f} ms, at most {max(times):.0f} ms")
    report("all", results)
    if parts := [result for result in results if result[0].respelt_part]:
        report("E-number parts", parts)
        same = [found[0].action == "alias" and "additive number" in found[0].reason for _, found in parts if found]
        print(f"    the entry of that very part is first for {sum(same) / len(parts):.1%}")
    others = [result for result in results if not result[0].respelt_part]
    report("all but E-number parts", others)
    for kind in sorted({case.kind for case in cases}):
        report(f"  {kind}", [result for result in others if result[0].kind == kind])
    return results


def hits(results: Results, top: int) -> list[bool]:
    return [any(each.id in case.answers for each in found[:top]) for case, found in results]


def report(title: str, results: Results) -> None:
    if not results:
        return
    first, five = np.mean(hits(results, 1)), np.mean(hits(results, 5))
    print(f"  {title:<28}{len(results):>6} words  first {first:6.1%}  top five {five:6.1%}")


def report_trust(results: Results) -> None:
    print("  held out, without E-number parts:")
    answered = [(case, found) for case, found in results if found]
    for quarter in range(4):
        band = [(case, found) for case, found in answered if min(int(found[0].confidence * 4), 3) == quarter]
        report(f"  confidence {quarter / 4:.2f} to {(quarter + 1) / 4:.2f}", band)
    right = [(case, found[0]) for case, found in answered if found[0].id in case.answers]
    agreed = np.mean([(first.action == "add") == (case.kind == "child") for case, first in right])
    ignored = sum(found[0].action == "ignore" for _, found in answered)
    print(f"    synonym or child agrees for {agreed:.1%} of right first answers; 'ignore' is first for {ignored}")


def report_variants(taxonomy: Taxonomy, cases: list[Case]) -> None:
    answers = {case.tag: case.answers for case in cases}
    tags = list(answers)
    pairs = {tuple(sorted((tag, other))) for tag in tags for other in spelling_variants(tag, tags, taxonomy)}
    apart = sorted((one, other) for one, other in pairs if answers[one].isdisjoint(answers[other]))
    print(f"  {len(pairs):,} pairs are grouped as variants; the contributors placed {len(apart):,} of them apart")
    for pair in apart:
        print("   ", " and ".join(f"{tag} ({', '.join(sorted(answers[tag]))})" for tag in pair))


def time_cold_run(taxonomy: Path, cases: list[Case]) -> None:
    tags = "\n".join(case.tag for case in random.Random(0).sample(cases, 1000))
    started = time.perf_counter()
    subprocess.run([sys.executable, "-X", "utf8", "-c", COLD_RUN, taxonomy], input=tags.encode(), check=True)
    print(f"\n1,000 words in a new process, with start-up and loading: {time.perf_counter() - started:.1f} s")


def time_variants(taxonomy: Taxonomy, cases: list[Case]) -> None:
    others = [tag + ending for ending in ("s", "-bio", "e") for tag in taxonomy.names][:300_000]
    times = []
    for case in random.Random(0).sample(cases, 100):
        started = time.perf_counter()
        spelling_variants(case.tag, others, taxonomy)
        times.append(1000 * (time.perf_counter() - started))
    print(f"Spelling variants among {len(others):,} tags: {np.median(times):.0f} ms, at most {max(times):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--fit", action="store_true", help="print the weights that fit the part that is not held out")
    arguments = parser.parse_args()
    folder = arguments.data / "taxonomy" if (arguments.data / "taxonomy").is_dir() else arguments.data
    old, cases = taxonomy_files.load([folder / TAXONOMY_2023]), read_placements(folder / PLACEMENTS)
    if arguments.fit:
        # E-numbers are looked up, not ranked, so their parts have nothing to teach.
        lessons = [case for case in cases if not case.held_out and not case.respelt_part]
        for sign, weight in fit(old, lessons + make_slips(old, 600, 1)).items():
            print(f'"{sign}": {weight},')
        return

    results = run("2023 taxonomy, words placed by 2025", old, cases)
    held_out = [result for result in results if result[0].held_out]
    report("held out of the fit", held_out)
    report_trust([result for result in held_out if not result[0].respelt_part])
    samples = [random.Random(seed).sample(results, 1000) for seed in range(200)]
    first, five = (min(float(np.mean(hits(sample, top))) for sample in samples) for top in (1, 5))
    print(f"  worst of 200 random samples of 1,000: first {first:.1%}, top five {five:.1%}")
    report_variants(old, cases)
    run("2023 taxonomy, its own names with a slip", old, make_slips(old, 600, 2))

    middle = taxonomy_files.load([folder / TAXONOMY_2025])
    seen = {read_tag(case.tag) for case in cases}
    later = derive_placements(middle, taxonomy_files.load([folder / TAXONOMY_2026]))
    later = [case for case in later if read_tag(case.tag) not in seen]
    six = [case for case in later if split_tag(case.tag)[0] in LANGUAGES]
    run("2025 taxonomy, other words placed by 2026", middle, six)
    rest = [case for case in later if split_tag(case.tag)[0] not in LANGUAGES]
    run("The same, in the languages that the fit never saw", middle, rest)
    time_cold_run(folder / TAXONOMY_2023, cases)
    time_variants(old, cases)


if __name__ == "__main__":
    main()
