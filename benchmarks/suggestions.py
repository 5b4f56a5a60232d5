"""How often suggestions agree with Open Food Facts' contributors, and how long they take.

    python -m benchmarks.suggestions DATA_FOLDER

The folder, or its `taxonomy` subfolder, holds the files that `benchmarks.placements` names.
"""

import argparse
import random
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.placements import (
    LANGUAGES,
    PLACEMENTS,
    TAXONOMY_2023,
    TAXONOMY_2025,
    TAXONOMY_2026,
    Case,
    derive_placements,
    folder_of,
    make_slips,
    read_placements,
)
from workbench.knowledge import taxonomy_files
from workbench.knowledge.caution import Verdict
from workbench.knowledge.mentions import Mentions
from workbench.knowledge.rules import Rule
from workbench.knowledge.state import Knowledge
from workbench.knowledge.taxonomy import Taxonomy
from workbench.knowledge.verdicts import RuleBook
from workbench.language.tags import split_tag
from workbench.suggestions import Suggester, Suggestion, spelling_variants
from workbench.suggestions.spelling import read_tag

COLD_RUN = """
import sys
from workbench import suggestions
from workbench.knowledge import taxonomy_files
suggester = suggestions.Suggester(taxonomy_files.load([sys.argv[1]]))
for tag in sys.stdin.read().split():
    suggester.suggest(tag)
"""

LOOKS_SURE = 0.75


class Result(NamedTuple):
    case: Case
    found: list[Suggestion]


Results = list[Result]


def run(title: str, taxonomy: Taxonomy, cases: list[Case], knowledge: Knowledge | None = None) -> Results:
    started = time.perf_counter()
    suggester = Suggester(taxonomy)
    built = time.perf_counter() - started
    results, times = [], []
    for case in cases:
        started = time.perf_counter()
        results.append(Result(case, suggester.suggest(case.tag, 5, knowledge)))
        times.append(1000 * (time.perf_counter() - started))
    print(f"\n{title}\n  built in {built:.1f} s; a word takes {np.median(times):.0f} ms, at most {max(times):.0f} ms")
    report("all", results)
    if knowledge:
        report_losses("all", results, knowledge)
        report_losses("held out", [result for result in results if result.case.held_out], knowledge)
    if parts := [result for result in results if result.case.respelt_part]:
        report("E-number parts", parts)
        same = [found[0].action == "alias" and "additive number" in found[0].reason for _, found in parts if found]
        print(f"    the entry of that very part is first for {sum(same) / len(parts):.1%}")
    others = [result for result in results if not result.case.respelt_part]
    report("all but E-number parts", others)
    for kind in sorted({case.kind for case in cases}):
        report(f"  {kind}", [result for result in others if result.case.kind == kind])
    return results


def with_allergens(taxonomy: Taxonomy) -> Knowledge:
    """A condition for each allergen that the taxonomy itself marks, with `avoid` on the entries so marked."""
    rules = [
        Rule(allergen, entry.id, Verdict.AVOID)
        for entry in taxonomy.entries.values()
        for allergen in entry.allergens
        if allergen != "en:none"
    ]
    return Knowledge(taxonomy, RuleBook.of(rules, taxonomy), Mentions(taxonomy))


def report_losses(title: str, results: Results, knowledge: Knowledge) -> None:
    def allergens(key: str | None) -> set[str]:
        return set(knowledge.rule_book.verdicts(key))

    under_one, lost, silent, sure, others_warned = 0, 0, 0, [], []
    for case, found in results:
        if not found:
            continue
        first = found[0]
        own = set.intersection(*map(allergens, case.answers))
        kept = {allergen for key in first.parts or (first.id,) for allergen in allergens(key)}
        if not any(map(allergens, case.answers)):
            others_warned.append(bool(first.warnings))
        if own:
            under_one += 1
        if own - kept:
            lost += 1
        if own - kept and not first.warnings:
            silent += 1
            if first.confidence >= LOOKS_SURE:
                sure.append(f"{case.tag} as {first.id}")
    print(
        f"  {title}: of {under_one:,} words under an allergen, the first suggestion loses it for {lost}, "
        f"silently for {silent}, and is then sure for {len(sure)} {sure}; "
        f"{np.mean(others_warned):.1%} of the {len(others_warned):,} words under none get a warning"
    )


def hits(results: Results, top: int) -> list[bool]:
    return [any(each.id in case.answers for each in found[:top]) for case, found in results]


def report(title: str, results: Results) -> None:
    if not results:
        return
    first, five = np.mean(hits(results, 1)), np.mean(hits(results, 5))
    print(f"  {title:<28}{len(results):>6} words  first {first:6.1%}  top five {five:6.1%}")


def report_trust(results: Results) -> None:
    print("  held out, without E-number parts:")
    answered = [result for result in results if result.found]
    for quarter in range(4):
        band = [result for result in answered if min(int(result.found[0].confidence * 4), 3) == quarter]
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
    folder = folder_of(parser.parse_args().data)
    old, cases = taxonomy_files.load([folder / TAXONOMY_2023]), read_placements(folder / PLACEMENTS)
    allergens = with_allergens(old)
    results = run("2023 taxonomy, words placed by 2025", old, cases, allergens)
    held_out = [result for result in results if result.case.held_out]
    report("held out of the fit", held_out)
    report_trust([result for result in held_out if not result.case.respelt_part])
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
    run("2025 taxonomy, other words placed by 2026", middle, six, with_allergens(middle))
    rest = [case for case in later if split_tag(case.tag)[0] not in LANGUAGES]
    run("The same, in the languages that the fit never saw", middle, rest, with_allergens(middle))
    time_cold_run(folder / TAXONOMY_2023, cases)
    time_variants(old, cases)


if __name__ == "__main__":
    main()
