"""The two forms of an Open Food Facts taxonomy, JSON and source text, read into drafts."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from workbench.errors import WorkbenchError
from workbench.files import json_values, text
from workbench.knowledge.taxonomy import DISPUTED, Problem, Split
from workbench.language.tags import tag_form

# Holds what Open Food Facts' format cannot say: which exact tags curators named, ignored, split or dispute.
OWN_KEY = "_workbench"
# The newest that can be read. Version 2 added splits and disputed words, and 3 the rules with a `when`.
OWN_VERSION = 3

_READ = frozenset({"name", "synonyms", "parents", "children"})
_LANGUAGE = r"([a-z]{2,3}(?:[_-][a-z]{2,4})?)"
_PARENT = re.compile(rf"<\s*{_LANGUAGE}\s*:(.*)", re.IGNORECASE)
_NAMES = re.compile(rf"{_LANGUAGE}\s*:(.*)", re.IGNORECASE)
_WORD_LISTS = re.compile(rf"(synonyms|stopwords)\s*:(?:\s*{_LANGUAGE}\s*:(.*))?", re.IGNORECASE)
_PROPERTY = re.compile(rf"([\w-]{{3,}})\s*:\s*{_LANGUAGE}\s*:(.*)", re.IGNORECASE)
_COMMA = re.compile(r"(?<!\\)(?:(?<!\d),|,(?!\d))")
_ADDITIVE_PART = re.compile(r"^(E\d{3,4}[a-z]?)\(([ivx]+)\)", re.IGNORECASE)


@dataclass
class FiledEntry:
    """An entry as one file gives it. Names and parents keep their place, for reports."""

    id: str = ""
    where: str = ""
    names: list[tuple[str, str, str]] = field(default_factory=list)
    parents: list[tuple[str, str]] = field(default_factory=list)
    parents_by_name: bool = False
    exported: bool = False
    # The keys that the workbench does not read, and hands on to the app.
    properties: dict[str, Any] = field(default_factory=dict)
    # For source text: its file, the tag forms of its first line's names, and the number of each language's line.
    path: Path | None = None
    first_line: list[str] = field(default_factory=list)
    lines: dict[str, int] = field(default_factory=dict)


@dataclass
class Drafts:
    entries: list[FiledEntry] = field(default_factory=list)
    # What exports say of a tag: its ingredient, its split, DISPUTED, or None for "not an ingredient".
    decided: dict[str, str | Split | None] = field(default_factory=dict)
    # Of those, the filler.
    fillers: set[str] = field(default_factory=set)
    problems: list[Problem] = field(default_factory=list)
    # Words that can stand for each other in a parent's name, as tags.
    synonyms: list[list[str]] = field(default_factory=list)


def read_source(path: Path, encoding: str, into: Drafts) -> None:
    draft = FiledEntry(parents_by_name=True)
    for number, raw in enumerate([*text.lines(path, encoding, _names_nothing), ""], 1):
        line, where = raw.strip(), f"{path}, line {number}"
        if not line:
            if draft.id:
                into.entries.append(draft)
            elif draft.parents:
                into.problems.append(Problem("entry without a name", draft.parents[0][1], "it is left out"))
            draft = FiledEntry(parents_by_name=True)
        elif line.startswith("#"):
            continue
        elif word_list := _WORD_LISTS.match(line):
            kind, language, names = word_list.groups()
            if kind.lower() == "synonyms" and language:
                into.synonyms.append([tag_form(language.lower(), name) for name in _split(names)])
        elif own_property := _PROPERTY.match(line):
            key, language, value = own_property.groups()
            draft.properties.setdefault(key, {})[language] = value.strip()
        elif parent_line := _PARENT.match(line):
            language, names = parent_line.groups()
            if spellings := _split(names):
                draft.parents.append((tag_form(language.lower(), spellings[0]), where))
        elif names_line := _NAMES.match(line):
            language, names = names_line.groups()
            draft.path = path
            _add_names(draft, language.lower(), _split(names), where, number)
        else:
            into.problems.append(Problem("unreadable line", where, repr(line[:60])))


def _add_names(draft: FiledEntry, language: str, names: list[str], where: str, number: int) -> None:
    if not names:
        return
    if not draft.id:
        draft.first_line = [tag_form(language, name) for name in names]
        draft.id, draft.where = draft.first_line[0], where
    draft.names += [(language, name, where) for name in names]
    draft.lines.setdefault(language, number)


def _names_nothing(line: str) -> bool:
    line = line.strip()
    if word_list := _WORD_LISTS.match(line):
        return word_list[1].lower() != "synonyms"
    return line.startswith("#") or bool(_PROPERTY.match(line))


def _is_property(keys: tuple[str, ...]) -> bool:
    return len(keys) > 1 and keys[0] != OWN_KEY and keys[1] not in _READ


def _split(names: str) -> list[str]:
    written = [name.replace("\\,", ",").strip() for name in _COMMA.split(names) if any(map(str.isalnum, name))]
    # Open Food Facts closes E322(i) up as it builds, so its ids and the catalog's tags read en:e322i.
    return list(dict.fromkeys(each for name in written for each in (_ADDITIVE_PART.sub(r"\1\2", name), name)))


def read_json(path: Path, encoding: str, into: Drafts) -> None:
    document = json_values.load(path, encoding, _is_property)
    expected = 'Expected an Open Food Facts taxonomy: {"id": {"name": {"en": "..."}, "parents": ["id"]}}.'
    if not isinstance(document, dict):
        raise WorkbenchError(f"{path} is not a JSON object. {expected}")
    exported = OWN_KEY in document
    _read_decided(document.pop(OWN_KEY, None), path, into)
    where = str(path)
    for key, body in document.items():
        draft = FiledEntry(key, where, exported=exported)
        try:
            for part in ("name", "synonyms"):
                for language, names in (body.get(part) or {}).items():
                    draft.names += [(language, name, where) for name in _texts(names)]
            draft.properties = {name: value for name, value in body.items() if name not in _READ}
            draft.parents = [(parent, where) for parent in _texts(body.get("parents"))]
        except (AttributeError, TypeError):
            raise WorkbenchError(f"{path}: {key[:80]!r} is not an entry. {expected}") from None
        into.entries.append(draft)


def _texts(value: Any) -> list[str]:
    """One text or a list of them, less the null and the empty ones."""
    items = value if isinstance(value, list) else [value]
    texts = []
    for item in items:
        if item is not None and not isinstance(item, str):
            raise TypeError
        if item:
            texts.append(item)
    return texts


def _read_decided(own: Any, path: Path, into: Drafts) -> None:
    if own is None:
        return
    try:
        if own["version"] > OWN_VERSION:
            raise WorkbenchError(f"{path} was exported by a newer workbench (format {own['version']}). Upgrade.")
        for tag, ingredient in own["named"].items():
            [into.decided[tag]] = _texts(ingredient)
        for tag in _texts(own["ignored"]):
            into.decided[tag] = None
        for tag, split in own.get("splits", {}).items():
            parts = tuple(_texts(split["parts"]))
            if not parts:
                raise ValueError
            into.decided[tag] = Split(parts, traces=split.get("traces") is True)
        for tag in _texts(own.get("disputed")):
            into.decided[tag] = DISPUTED
        # A later export's word on a tag replaces an earlier one's.
        into.fillers -= {*own["named"], *own["ignored"], *own.get("splits", ()), *own.get("disputed", ())}
        into.fillers |= set(_texts(own.get("fillers"))) & set(own["ignored"])
    except (AttributeError, LookupError, TypeError, ValueError):
        raise WorkbenchError(
            f"{path}: its {OWN_KEY!r} key is damaged.", command="Run `workbench export` again."
        ) from None
