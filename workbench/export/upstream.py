"""New synonyms and entries as a patch to Open Food Facts' source files, in the way that those are written."""

import os
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from graphlib import TopologicalSorter
from pathlib import Path

from workbench.export.patching import EditedFile
from workbench.files import text
from workbench.knowledge.taxonomy import Taxonomy
from workbench.knowledge.taxonomy_formats import FiledEntry
from workbench.language.tags import ANY_LANGUAGE, own_name, split_tag, tag_form, words
from workbench.log.ledger import Ledger

# Names by language.
Names = dict[str, list[str]]


def patch(
    ledger: Ledger, drafts: Sequence[FiledEntry], roots: Sequence[str], encoding: str
) -> tuple[bytes, dict[str, str]]:
    """The patch, and why each word that is not in it was left out."""
    known, source = ledger.knowledge.taxonomy, _Source(drafts, encoding)
    left_out = dict.fromkeys(known.splits, "it is split, which the source has no way to say")
    offered = {}
    for tag, key in sorted(ledger.decided_words().items()):
        if not key or tag in known.splits or known.undecided(tag) == key:
            continue
        if objection := _objection(ledger, tag):
            left_out[tag] = objection
        else:
            offered[tag] = key

    new_entries = _new_entries(known, offered, source.blocks)
    new_names: dict[str, Names] = {key: {} for key in new_entries}
    # An entry's own tag goes first, since the first name gives the id.
    for tag in [*new_entries, *(tag for tag in offered if tag not in new_names)]:
        key = offered[tag]
        if key in new_names or key in source.blocks:
            for language, names in own_name(tag).items():
                new_names.setdefault(key, {}).setdefault(language, []).extend(names)
        else:
            left_out[tag] = "its ingredient, or a parent of that, is not in the source"

    for key, names_by_language in new_names.items():
        if key in source.blocks:
            source.add_names(key, names_by_language)
        else:
            source.add_entry([_as_parent(known, parent) for parent in known.entries[key].parents], names_by_language)
    return text.verbatim_bytes(source.diff(roots), encoding), left_out


def _objection(ledger: Ledger, tag: str) -> str | None:
    known = ledger.knowledge.taxonomy
    if ledger.is_local(tag):
        return "it is local"
    if known.undecided(tag) or tag in known.shared:
        return "the source has it as a name of another entry, which its keepers must change"
    if not own_name(tag):
        return "no name gives this very tag"
    return None


def _new_entries(known: Taxonomy, offered: Mapping[str, str], in_source: Collection[str]) -> list[str]:
    """The added ingredients whose parents are all in the source or the patch, each after its parents."""
    added = {tag: known.entries[tag].parents for tag, key in offered.items() if tag == key and key not in in_source}
    found: dict[str, None] = {}
    for key in TopologicalSorter(added).static_order():
        if key in added and all(parent in in_source or parent in found for parent in added[key]):
            found[key] = None
    return list(found)


def _as_parent(known: Taxonomy, key: str) -> tuple[str, str]:
    """The language and the name that give an entry its id."""
    language = split_tag(key)[0] or "en"
    for name in known.entries[key].names.get(language, ()):
        if tag_form(language, name) == key:
            return language, name.replace(",", "\\,")
    return language, words(key)


def _linted_order(language: str) -> tuple[bool, bool, str]:
    """After the line that gives the id, their linter wants `xx`, then `en`, then the others alphabetically."""
    return language != ANY_LANGUAGE, language != "en", language


class _Source:
    """The source files, and what is to be added to them."""

    def __init__(self, drafts: Sequence[FiledEntry], encoding: str) -> None:
        # By id. An entry that several files have is a block of lines in each.
        self.blocks: dict[str, list[tuple[EditedFile, FiledEntry]]] = {}
        sizes = Counter(draft.path for draft in drafts if draft.path)
        self._files = {path: EditedFile(path, encoding) for path in sizes}
        for draft in drafts:
            if draft.path:
                self.blocks.setdefault(draft.id, []).append((self._files[draft.path], draft))
        self._largest = self._files[max(sizes, key=sizes.__getitem__)]
        self._name_space = self._largest.commonest(r"^[a-z]{2}:( ?)\w", " ")
        self._mark_space = self._largest.commonest(r"^<( ?)[a-z]{2}:", " ")
        self._parent_space = self._largest.commonest(r"^< ?[a-z]{2}:( ?)\w", " ")

    def add_names(self, key: str, names: Names) -> None:
        for language in sorted(names, key=_linted_order):
            with_language = [(file, draft) for file, draft in self.blocks[key] if language in draft.lines]
            if with_language:
                file, draft = with_language[0]
                file.extend_line(draft.lines[language], names[language])
                continue
            file, draft = self.blocks[key][0]
            above = [at for other, at in draft.lines.items() if _linted_order(other) < _linted_order(language)]
            id_line = min(draft.lines.values())
            file.insert_after(max([id_line, *above]), self._names_line(language, names[language]))

    def add_entry(self, parents: Sequence[tuple[str, str]], names: Names) -> None:
        first, *others = names
        lines = sorted(f"<{self._mark_space}{language}:{self._parent_space}{name}" for language, name in parents)
        for language in [first, *sorted(others, key=_linted_order)]:
            lines.append(self._names_line(language, names[language]))
        self._largest.append_paragraph(lines)

    def _names_line(self, language: str, names: Sequence[str]) -> str:
        return f"{language}:{self._name_space}{', '.join(names)}"

    def diff(self, roots: Sequence[str]) -> str:
        """With paths from the folder that was given, or that holds the files that were."""
        files = {path.resolve(): file for path, file in self._files.items()}
        folders = [path.parent for path in files]
        for root in (Path(each).resolve() for each in roots):
            if root.is_dir() and any(path.is_relative_to(root) for path in files):
                folders.append(root)
        top = os.path.commonpath(folders)
        return "".join(files[path].diff(path.relative_to(top).as_posix()) for path in sorted(files))
