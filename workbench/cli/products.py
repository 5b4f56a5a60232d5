"""The command that says what the app would answer for a product."""

from collections.abc import Sequence
from dataclasses import asdict

import click

import workbench
from workbench.cli.options import command
from workbench.cli.terminal import Parts, Result
from workbench.files.spreadsheets import texts
from workbench.settings import Settings
from workbench.wording.titles import BUCKET_TITLES


@command("product")
@click.argument("barcodes", nargs=-1, required=True, metavar="BARCODE...")
def product(settings: Settings, barcodes: Sequence[str]) -> Result:
    """Say what the app would answer for a product, and why."""
    found = workbench.product(barcodes, settings=settings)
    parts: Parts = []
    for each in found:
        title = " · ".join(filter(None, [each.barcode, each.product_name, each.brands]))
        answers = ", ".join(f"{answer} for {name}" for name, answer in each.answers.items()) or "there are no rules"
        parts.append(f"{title}: {answers}." + (f" {BUCKET_TITLES[each.problem]}." if each.problem else ""))
        for name in each.answers if each.tags else ():
            rows = (
                (
                    tag.name,
                    tag.tag,
                    tag.verdicts.get(name) or ("no verdict" if tag.ingredient else tag.state),
                    tag.rules.get(name),
                    tag.suspect.get(name),
                )
                for tag in each.tags
            )
            parts.append((f"{name}: {each.answers[name]}", texts(rows, "name", "tag", "verdict", "because", "suspect")))
    flat = ((each.barcode, name, answer, each.problem) for each in found for name, answer in each.answers.items())
    document = {"products": [asdict(each) for each in found]}
    return Result(document, texts(flat, "barcode", "condition", "answer", "problem"), parts)
