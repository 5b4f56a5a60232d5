"""Decisions as files that load on top of the originals, and a summary to review."""

import csv
import io
import json
import re
from pathlib import Path
from typing import Any

from workbench.curation.ledger import Ledger, load
from workbench.errors import WorkbenchError
from workbench.files import cells, text
from workbench.knowledge import rules
from workbench.knowledge.taxonomy_formats import OWN_KEY, OWN_VERSION
from workbench.settings import Settings, resolve
from workbench.tags import own_name

_TITLE = "# Exported decisions"
_HEADINGS = {
    "add": "New ingredients",
    "alias": "New names",
    "ignore": "Not ingredients",
    "verdict": "Verdicts",
    "defer": "Deferred (these stay in the log)",
}


def export(out: str | Path, **settings: Any) -> list[Path]:
    """Write the decisions as taxonomy.json, rules.csv and summary.md, which load on top of the originals."""
    chosen = resolve(**settings).with_taxonomy()
    return write(load(chosen), chosen, Path(out))


def write(ledger: Ledger, settings: Settings, folder: Path) -> list[Path]:
    contents = {
        "summary.md": _summary(ledger),
        "taxonomy.json": _taxonomy(ledger),
        "rules.csv": _rules(ledger),
    }
    read = {Path(path).resolve() for path in (*settings.taxonomy, *settings.rules)}
    summary = folder / "summary.md"
    ours = summary.is_file() and text.document(summary, "utf-8").startswith(_TITLE)
    for path in (folder / name for name in contents):
        if read & {path.resolve(), folder.resolve()} or (path.exists() and not ours):
            raise WorkbenchError(
                f"Exporting would overwrite {path}, an input or a file of your own. Choose another --out folder."
            )
    return [text.write(folder / name, content) for name, content in contents.items()]


def _taxonomy(ledger: Ledger) -> str:
    taxonomy = ledger.knowledge.taxonomy
    decided = ledger.decided_words()
    document: dict[str, Any] = {
        key: {"name": {language: names[0] for language, names in entry.names.items()}, "parents": list(entry.parents)}
        for key, entry in taxonomy.entries.items()
        if key not in taxonomy.files.entries
    }
    named = {tag: key for tag, key in sorted(decided.items()) if key}
    for tag, key in named.items():
        for language, names in own_name(tag).items() if tag != key else ():
            document.setdefault(key, {}).setdefault("synonyms", {}).setdefault(language, []).extend(names)
    document[OWN_KEY] = {"version": OWN_VERSION, "named": named, "ignored": sorted(decided.keys() - named)}
    return json.dumps(document, ensure_ascii=False, indent=2, sort_keys=True) + "\n"


def _rules(ledger: Ledger) -> str:
    content = io.StringIO()
    writer = csv.writer(content, lineterminator="\n")
    writer.writerow(rules.COLUMNS)
    decided = (rule for held in ledger.knowledge.rule_book.decided.values() for own in held.values() for rule in own)
    for rule in sorted(decided, key=lambda rule: (rule.condition, rule.ingredient)):
        source = " ".join(rule.source.split())
        writer.writerow(map(cells.defused, (rule.condition, rule.ingredient, rule.verdict, rule.scope, source, "yes")))
    return content.getvalue()


def _summary(ledger: Ledger) -> str:
    applied = [each for each in ledger.standing() if each.id not in ledger.refused]
    lines = [_TITLE, "", f"Standing decisions: {len(applied):,}. Of two about the same word, the later one holds."]
    for action, heading in _HEADINGS.items():
        if own := [decision for decision in applied if decision.act.action == action]:
            lines += ["", f"## {heading}", ""]
        for decision in own:
            remarks = [
                f"{decision.curator}, {decision.at[:10]}",
                decision.source and f"source: {decision.source}",
                decision.note,
            ]
            lines.append(f"- {_inert(str(decision.act))} ({_inert('; '.join(filter(None, remarks)))})")
    if ledger.refused:
        lines += ["", "## Left out, because they no longer apply", ""]
        lines += [f"- {key}: {_inert(why)}" for key, why in ledger.refused.items()]
    return "\n".join(lines) + "\n"


def _inert(words: str) -> str:
    """Text that Markdown shows as it is."""
    return re.sub(r"[\\`*_\[\]<>&|#~]", r"\\\g<0>", " ".join(words.split()))
