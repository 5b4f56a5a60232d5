"""How `check` grows with the decisions and the rules, on a taxonomy of one's own."""

import argparse
import random
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import workbench
from benchmarks.timing import median, say, set_up
from workbench.knowledge import taxonomy_files
from workbench.knowledge.caution import VERDICTS
from workbench.log import kinds, line_format

CONDITIONS = [f"condition {number}" for number in range(20)]
# Most of a real rule set is ok.
_SHARES = (90, 5, 5)


def write_rules(path: Path, size: int, ids: Sequence[str]) -> None:
    """One in twenty is not placed."""
    dice = random.Random(size)
    rows = ["condition,ingredient,verdict"]
    for number in range(size):
        ingredient = f"made-up dish {number}" if number % 20 == 0 else dice.choice(ids)
        rows.append(f'{dice.choice(CONDITIONS)},"{ingredient}",{dice.choices(VERDICTS, _SHARES)[0]}')
    path.write_text("\n".join(rows), "utf-8")


def write_log(path: Path, size: int, ids: Sequence[str]) -> None:
    """New entries, aliases, ignored words and verdicts, in equal numbers."""
    dice = random.Random(size)
    places = dice.sample([(key, condition) for key in ids for condition in CONDITIONS], size // 4 + 1)
    with path.open("w", encoding="utf-8") as log:
        for number in range(size):
            tags = (f"en:made-up-{number}",)
            acts: list[kinds.Act] = [
                kinds.Addition(tags, (dice.choice(ids),)),
                kinds.Alias(tags, dice.choice(ids)),
                kinds.Ignoring(tags),
                kinds.IngredientVerdict(*places[number // 4], dice.choices(VERDICTS, _SHARES)[0], "family"),
            ]
            record = kinds.Record(
                acts[number % 4], f"d{number}", "2026-01-01T00:00:00.000Z", "benchmark", step=number + 1
            )
            log.write(f"{line_format.to_line(record)}\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--taxonomy", required=True)
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    set_up()
    ids = sorted(taxonomy_files.load([arguments.taxonomy]).entries)
    with tempfile.TemporaryDirectory() as folder:
        rules, log = Path(folder, "rules.csv"), Path(folder, "decisions.jsonl")
        for size in (10_000, 100_000):
            write_rules(rules, size // 2, ids)
            write_log(log, size, ids)
            check = partial(workbench.check, taxonomy=arguments.taxonomy, rules=rules, decisions=log)
            say(f"`check` with {size:,} decisions and {size // 2:,} rules", median(arguments.repeats, check))


if __name__ == "__main__":
    main()
