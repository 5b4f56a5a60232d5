"""The command that says what the app would answer for a product."""

from collections.abc import Sequence
from dataclasses import asdict

import click
import polars as pl

import workbench
from workbench.cli.options import command
from workbench.cli.terminal import Parts, Result
from workbench.curation.products import JudgedTag, Product
from workbench.files.spreadsheets import texts
from workbench.language.tags import words
from workbench.settings import Settings
from workbench.wording import about_causes, about_reading, about_sources
from workbench.wording.titles import BUCKET_TITLES


@command("product")
@click.argument("barcodes", nargs=-1, required=True, metavar="BARCODE...")
@click.option("--reading", is_flag=True, help="Also show how the label's text was read, stretch by stretch.")
def product(settings: Settings, barcodes: Sequence[str], reading: bool) -> Result:
    """Say what the app would answer for a product, and why."""
    found = workbench.product(barcodes, settings=settings)
    parts: Parts = [about_sources.COUNTING[each] for each in {each.counting for each in found} if each]
    rows = []
    for each in found:
        parts += _summary(each)
        if reading and each.reading:
            parts.append(("How the text was read", _reading(each)))
        for condition, answer in each.answers.items():
            if each.tags:
                parts.append((f"{condition}: {answer}", _tags(each, condition)))
            parts += _beyond_the_tags(each, condition)
            doubts = " ".join(doubt.detail for doubt in each.doubts if doubt.condition == condition)
            rows.append((each.barcode, condition, answer, each.problem, doubts or None))
    document = {"products": [asdict(each) for each in found]}
    return Result(document, texts(rows, "barcode", "condition", "answer", "problem", "doubts"), parts)


def _summary(found: Product) -> list[str]:
    title = " · ".join(filter(None, [found.barcode, found.product_name, found.brands]))
    answers = ", ".join(f"{answer} for {name}" for name, answer in found.answers.items()) or "there are no rules"
    lines = [f"{title}: {answers}."]
    if found.problem:
        lines[0] += f" {BUCKET_TITLES[found.problem]}."
    if found.ingredients_text:
        lines.append(f"The label: {' '.join(found.ingredients_text.split())}")
    if found.implied:
        lines.append(f"These stored tags are implied, and do not count: {', '.join(found.implied)}.")
    if found.removed:
        lines.append(f"A curator decided that these tags are not on it: {', '.join(found.removed)}.")
    if found.incomplete:
        lines.append("A curator decided that its list of ingredients is incomplete.")
    return lines


def _reading(found: Product) -> pl.DataFrame:
    rows = [
        (" ".join(each.words.split()), about_reading.read_as(each.role, each.standing, each.names))
        for each in found.reading
    ]
    return texts(rows, "words", "read as")


def _tags(found: Product, condition: str) -> pl.DataFrame:
    rows = []
    for tag in found.tags:
        about = (by_condition.get(condition) for by_condition in (tag.reasons, tag.portions, tag.rules, tag.suspect))
        rows.append((tag.name, tag.tag, _verdict(tag, condition), *about, tag.reading))
    table = texts(rows, "name", "tag", "verdict", "reason", "portion", "because", "suspect", "reading")
    return table.drop(name for name in ("reason", "portion", "reading") if table[name].is_null().all())


def _verdict(tag: JudgedTag, condition: str) -> str:
    verdict = tag.verdicts.get(condition, "no verdict")
    if tag.state == "named":
        return verdict
    if tag.state == "added":
        return f"{verdict} (added by a curator)"
    if tag.state == "split":
        return f"{verdict} ({', '.join(map(words, tag.parts))})"
    return tag.state


def _beyond_the_tags(found: Product, condition: str) -> list[str]:
    lines = []
    causes = [about_causes.sentence(cause) for cause in found.causes if cause.condition == condition]
    if causes:
        lines.append(f"Why it is {found.answers[condition]} for {condition}: {' '.join(causes)}")
    lines += [f"Doubt ({doubt.kind}): {doubt.detail}" for doubt in found.doubts if doubt.condition == condition]
    told = {cause.ingredient for cause in found.causes if cause.condition == condition}
    other_traces = [trace for trace in found.avoided_traces.get(condition, ()) if trace not in told]
    if other_traces:
        lines.append(f"It may also contain {', '.join(map(words, other_traces))}.")
    if condition in found.given:
        lines.append(f"A person read this label and gave the answer: {found.given[condition]}.")
    return lines
