"""Each command on the demo, at a usual size and at ten times that, along each way in which its input can grow.

It prints seconds of processor time, and exits with 1 if a command grows faster than its input.
"""

import argparse
import contextlib
import io
import json
import os
import random
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import polars as pl

from benchmarks.timing import set_up, table
from workbench import bundled, cli
from workbench.log import kinds, line_format

TIMES = 10
# Linear growth gives at most TIMES. The rest is room for noise, and for sorting.
_TOO_STEEP = 13
_CONDITION = "coeliac"
COMMANDS = {
    "rank": "rank --only-gap",
    "doubts": "rank --queue doubts",
    "explain": "explain en:salt",
    "coverage": "coverage",
    "plan": "plan",
    "weight": "weight",
    "backtest": "backtest",
    "product": "product {barcode}",
    "suggest": "suggest en:sugr",
    "verdicts": "verdicts",
    "decide": f"decide verdict en:salt limit --condition {_CONDITION} --dry-run",
    "list": "decide list",
    "sheet": "sheet --out {out}/gaps.csv",
    "check": "check",
    "diff": "diff --before-decisions {none}",
    "export": "export --full --out {out}/exported",
    "pages": "pages --out {out}/site",
    "snapshot": "snapshot --out {out}/catalog.parquet",
    "report": "report --out {out}/report",
}


@dataclass
class Inputs:
    """The demo's, until one of the functions below has changed them."""

    products: list[dict[str, Any]]
    rules: pl.DataFrame
    ids: list[str]
    acts: list[kinds.Act] = field(default_factory=list)

    @classmethod
    def of_demo(cls) -> "Inputs":
        lines = (bundled.DEMO / "products.jsonl").read_text("utf-8").splitlines()
        products = [row for row in map(json.loads, lines) if "ingredients_tags" in row]
        ids = list(json.loads((bundled.DEMO / "taxonomy.json").read_bytes()))
        return cls(products, pl.read_csv(bundled.DEMO / "rules.csv"), ids)

    def spread(self, tags: Iterable[str]) -> None:
        """Puts each of these tags on one product."""
        for tag, row in zip(tags, cycle(self.products)):
            row["ingredients_tags"].append(tag)
            row["ingredients_original_tags"].append(tag)

    def saved(self, folder: Path) -> list[str]:
        """Writes them, and gives the flags that name them."""
        (folder / "products.jsonl").write_text("\n".join(map(json.dumps, self.products)))
        self.rules.write_csv(folder / "rules.csv")
        with (folder / "decisions.jsonl").open("w", encoding="utf-8") as log:
            for step, act in enumerate(self.acts, 1):
                record = kinds.Record(act, f"d{step}", "2026-01-01T00:00:00.000Z", "benchmark", step=step)
                log.write(f"{line_format.to_line(record)}\n")
        own = {"catalog": "products.jsonl", "rules": "rules.csv", "decisions": "decisions.jsonl"}
        bundled_files = {"scans": "scans.csv", "taxonomy": "taxonomy.json"}
        flags = [f"--{name}={folder / file}" for name, file in own.items()]
        return [*flags, *(f"--{name}={bundled.DEMO / file}" for name, file in bundled_files.items()), "--no-cache"]


def _made_up(count: int) -> list[str]:
    """Tags of two words each, of which few are alike."""
    dice = random.Random(count)
    syllables = [start + vowel for start in "bcdfghlmnprstv" for vowel in "aeiou"]
    return [f"en:{''.join(dice.choices(syllables, k=3))}-{''.join(dice.choices(syllables, k=4))}" for _ in range(count)]


def more_products(inputs: Inputs, count: int) -> None:
    copies = islice(cycle(inputs.products), count - len(inputs.products))
    inputs.products += [row | {"code": str(10**12 + number)} for number, row in enumerate(list(copies))]


def more_tags(inputs: Inputs, count: int) -> None:
    inputs.spread(_made_up(count))


def more_decisions(inputs: Inputs, count: int) -> None:
    """New entries with a verdict each, aliases and ignored words, all of which some product has."""
    dice, words = random.Random(count), _made_up(count * 3 // 4)
    inputs.spread(words)
    for added, alias, ignored in zip(words[::3], words[1::3], words[2::3], strict=False):
        inputs.acts += [
            kinds.Addition((added,), (dice.choice(inputs.ids),)),
            kinds.IngredientVerdict(added, _CONDITION, dice.choice(["ok", "ok", "limit", "avoid"]), "family"),
            kinds.Alias((alias,), dice.choice(inputs.ids)),
            kinds.Ignoring((ignored,)),
        ]


def more_conditions(inputs: Inputs, count: int) -> None:
    rule_sets = inputs.rules.partition_by("condition")
    copies = islice(cycle(rule_sets), count - len(rule_sets))
    renamed = [rules.with_columns(condition=pl.lit(f"diet {number}")) for number, rules in enumerate(copies)]
    inputs.rules = pl.concat([inputs.rules, *renamed])


def more_aliases(inputs: Inputs, count: int) -> None:
    words = _made_up(count)
    inputs.spread(words)
    inputs.acts += [kinds.Alias((word,), "en:salt") for word in words]


def longer_labels(inputs: Inputs, letters: int) -> None:
    """One label in ten gains the texts of other labels, and every second one of those loses its punctuation."""
    dice = random.Random(letters)
    texts = [row["ingredients_text"].rstrip(".") for row in inputs.products]
    for number, row in enumerate(inputs.products[::10]):
        text = row["ingredients_text"].rstrip(".")
        while len(text) < letters:
            text += f", {dice.choice(texts)}"
        if number % 2:
            text = " ".join("".join(sign if sign.isalnum() else " " for sign in text).split())
        row["ingredients_text"] = text


# How each input grows, and its usual size.
AXES: dict[str, tuple[Callable[[Inputs, int], None], int]] = {
    "products": (more_products, 10_000),
    "tags": (more_tags, 10_000),
    "decisions": (more_decisions, 1_000),
    "conditions": (more_conditions, 5),
    "aliases": (more_aliases, 1_000),
    "letters": (longer_labels, 1_000),
}


def processor_seconds(arguments: list[str]) -> float:
    """Those of a notebook's kernel too. Unlike the clock, they hardly depend on what else the machine is doing."""
    start, said = sum(os.times()[:4]), io.StringIO()
    try:
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(said):
            cli.main(arguments)
    except SystemExit as ended:
        # `check` exits with 1 for what it finds, which is no error.
        if ended.code and "error:" in said.getvalue().lower():
            raise SystemExit(f"workbench {' '.join(arguments)} failed:\n{said.getvalue()}") from None
    return sum(os.times()[:4]) - start


def timed(axis: str, size: int, commands: Iterable[str]) -> dict[str, float]:
    inputs, (grow, _) = Inputs.of_demo(), AXES[axis]
    grow(inputs, size)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "none.jsonl").touch()
        flags = inputs.saved(folder)
        places = {"out": folder, "none": folder / "none.jsonl", "barcode": inputs.products[10]["code"]}
        lines = {command: [word.format(**places) for word in COMMANDS[command].split()] for command in commands}
        return {command: processor_seconds([*words, *flags]) for command, words in lines.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--axis", action="append", choices=AXES, help="one axis; repeat it for several")
    parser.add_argument("--command", action="append", choices=COMMANDS, help="one command; repeat it for several")
    options = parser.parse_args()
    axes, commands = options.axis or list(AXES), options.command or list(COMMANDS)
    set_up()
    # The first run of a command pays for its imports.
    timed("tags", 0, commands)
    columns, too_steep = {}, []
    for axis in axes:
        _, size = AXES[axis]
        usual, large = timed(axis, size, commands), timed(axis, TIMES * size, commands)
        growth = {command: large[command] / max(usual[command], 0.01) for command in commands}
        columns[f"{TIMES * size:,} {axis}"] = {name: f"{large[name]:.1f} s, {growth[name]:.1f}×" for name in commands}
        too_steep += [f"{command} with the {axis}" for command in commands if growth[command] > _TOO_STEEP]
    table(["Command", *columns], ([f"`{name}`", *(cells[name] for cells in columns.values())] for name in commands))
    if too_steep:
        raise SystemExit(f"These grow faster than their input: {', '.join(too_steep)}.")


if __name__ == "__main__":
    main()
