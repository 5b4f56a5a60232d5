"""New synonyms and entries as a patch to Open Food Facts' source files, in the way that those are written."""

import difflib
import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from pathlib import Path

from workbench.files import text
from workbench.knowledge.taxonomy_formats import Draft
from workbench.language.tags import own_name, split_tag, tag_form, words
from workbench.log.kinds import Alias
from workbench.log.ledger import Ledger


@dataclass
class _Source:
    path: Path
    old: list[str]
    # What to put at the end of a line, and the lines to put after one, by its number.
    ends: dict[int, str] = field(default_factory=dict)
    after: dict[int, list[str]] = field(default_factory=dict)

    def written(self, pattern: str, otherwise: str) -> str:
        """The commonest way in which this file writes something."""
        found = Counter(match[1] for line in self.old if (match := re.search(pattern, line)))
        return found.most_common(1)[0][0] if found else otherwise

    def new(self) -> list[str]:
        newline, lines = self.written(r"(\r?\n)", "\n"), []
        for number, line in enumerate(self.old, 1):
            body = line.rstrip("\r\n")
            ending = line[len(body) :] or (newline if number in self.after else "")
            lines.append((body.rstrip(", \t") + self.ends[number] if number in self.ends else body) + ending)
            lines += [each + newline for each in self.after.get(number, ())]
        return lines


def patch(ledger: Ledger, drafts: Sequence[Draft], roots: Sequence[str], encoding: str) -> tuple[bytes, dict[str, str]]:
    """The patch, and why each word that is not in it was left out."""
    known, blocks = ledger.knowledge.taxonomy, dict[str, list[Draft]]()
    for draft in drafts:
        blocks.setdefault(draft.id, []).append(draft)
    paths = Counter(draft.path for draft in drafts if draft.path)
    sources = {
        path: _Source(path, re.findall(r"[^\n]*\n|[^\n]+", text.content(path).decode(encoding, "surrogateescape")))
        for path in paths
    }
    main = sources[paths.most_common(1)[0][0]]
    colon = ":" + main.written(r"^[a-z]{2}:( ?)\w", " ")
    mark, parent_colon = "<" + main.written(r"^<( ?)[a-z]{2}:", " "), ":" + main.written(r"^< ?[a-z]{2}:( ?)\w", " ")

    named = {tag: key for tag, key in sorted(ledger.decided_words().items()) if key and known.undecided(tag) != key}
    left_out = {tag: why for tag in named if (why := _objection(ledger, tag))}
    added = {key: known.entries[key].parents for key in named if key == named[key] and key not in blocks}
    entries: dict[str, dict[str, list[str]]] = {}
    for key in (key for key in TopologicalSorter(added).static_order() if key in added and key not in left_out):
        if all(parent in blocks or parent in entries for parent in added[key]):
            entries[key] = {}
    for tag in sorted(named.keys() - left_out.keys(), key=lambda tag: (tag not in entries, tag)):
        key, [(language, (name,))] = named[tag], own_name(tag).items()
        if key in entries:
            entries[key].setdefault(language, []).append(name)
        elif key in blocks:
            _add_name(blocks[key], sources, language, name, colon)
        else:
            left_out[tag] = "its ingredient, or a parent of that, is not in the source"

    for key, names in entries.items():
        lines = main.after.setdefault(len(main.old), [])
        lines += [""] * bool((lines or main.old)[-1].strip())
        for parent in added[key]:
            language = split_tag(parent)[0] or "en"
            own = (name for name in known.entries[parent].names.get(language, ()) if tag_form(language, name) == parent)
            lines.append(f"{mark}{language}{parent_colon}{next(own, words(parent)).replace(',', chr(92) + ',')}")
        lines += [f"{language}{colon}{', '.join(own)}" for language, own in names.items()]

    folder = Path(os.path.commonpath([path if path.is_dir() else path.parent for path in _roots(roots, paths)]))
    diffs = (_diff(each, each.path.resolve().relative_to(folder).as_posix()) for _, each in sorted(sources.items()))
    return "".join(diffs).encode(encoding, "surrogateescape"), left_out


def _roots(given: Sequence[str], paths: Counter[Path]) -> list[Path]:
    resolved = [Path(each).resolve() for each in given]
    return [root for root in resolved if any(path.resolve().is_relative_to(root) for path in paths)]


def _objection(ledger: Ledger, tag: str) -> str | None:
    known = ledger.knowledge.taxonomy
    if any(isinstance(each.act, Alias) and each.act.local for each in ledger.holding((tag, ""))):
        return "it is local"
    if known.undecided(tag) or tag in known.shared:
        return "the source has it as a name of another entry, which its keepers must change"
    return None if own_name(tag) else "no name gives this very tag"


def _add_name(blocks: Sequence[Draft], sources: dict[Path, _Source], language: str, name: str, colon: str) -> None:
    for block in blocks:
        if block.path and language in block.lines:
            ends, number = sources[block.path].ends, block.lines[language]
            ends[number] = f"{ends.get(number, '')}, {name}"
            return
    assert blocks[0].path
    # Languages follow the first line in alphabetical order.
    (_, first), *others = blocks[0].lines.items()
    lines = sources[blocks[0].path].after.setdefault(max([first, *(at for own, at in others if own < language)]), [])
    if lines and lines[-1].startswith(language + colon):
        lines[-1] += f", {name}"
    else:
        lines.append(f"{language}{colon}{name}")


def _diff(source: _Source, name: str) -> str:
    lines = (
        difflib.unified_diff(source.old, source.new(), f"a/{name}\t", f"b/{name}\t")
        if source.ends or source.after
        else ()
    )
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)
