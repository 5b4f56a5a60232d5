"""Adds taxonomy files up to one sound taxonomy, and records what had to be left out."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from graphlib import CycleError, TopologicalSorter
from itertools import permutations
from pathlib import Path

from workbench import limits
from workbench.errors import WorkbenchError
from workbench.files import text
from workbench.knowledge.taxonomy import DISPUTED, Entry, Problem, Split, Taxonomy, too_deep
from workbench.knowledge.taxonomy_formats import Drafts, FiledEntry, read_json, read_source
from workbench.knowledge.treatments import BROUGHT
from workbench.language.tags import ANY_LANGUAGE, in_tag_form, split_tag, tag_form

# For each tag form, the entries that have such a name, and where each says so.
Owners = dict[str, dict[str, str]]
# Open Food Facts joins its source files in this order, which decides the id of an entry that several of them have.
_BUILD_ORDER = (
    "additives_classes",
    "additives",
    "minerals",
    "vitamins",
    "amino_acids",
    "nucleotides",
    "other_nutritional_substances",
    "ingredients",
)
# How many entries of a cycle a message shows.
_CYCLE_SHOWN = 8
_OURS = "the workbench's treatments"


def files(paths: Iterable[str | Path]) -> list[Path]:
    """The files that some paths stand for."""
    found: list[Path] = []
    for path in map(Path, paths):
        found += _in_checkout(path) or _in_checkout(path / "taxonomies") or text.expand([path], (".json", ".txt"))
    return found


def _in_checkout(folder: Path) -> list[Path]:
    """The ingredient files, if this is `taxonomies/` of Open Food Facts' repository, which has countries too."""
    if not (folder / "food/ingredients.txt").is_file():
        return []
    found = []
    for name in _BUILD_ORDER:
        for path in (folder / "food" / f"{name}.txt", folder / f"{name}.txt"):
            if path.is_file():
                found.append(path)
                break
    return found


def read(paths: Iterable[str | Path], encoding: str) -> Drafts:
    drafts, given = Drafts(), files(paths)
    # The source files change places among themselves, and the JSON files keep theirs.
    sources = iter(sorted(filter(_is_source, given), key=_place_in_build))
    for path in given:
        if _is_source(path):
            read_source(next(sources), encoding, drafts)
        else:
            read_json(path, encoding, drafts)
    if given and not drafts.entries and not drafts.decided:
        raise WorkbenchError(f"No taxonomy entry in {given[0]}. Expected Open Food Facts JSON or its .txt source.")
    _merge([draft for draft in drafts.entries if draft.path])
    return drafts


def _is_source(path: Path) -> bool:
    return text.kind(path) == ".txt"


def _place_in_build(path: Path) -> int:
    name = path.name.partition(".")[0]
    if name in _BUILD_ORDER:
        return _BUILD_ORDER.index(name)
    return len(_BUILD_ORDER)


def _merge(sourced: list[FiledEntry]) -> None:
    """As in Open Food Facts' build, an entry joins the earlier one that already has any name of its first line."""
    first_owner: dict[str, str] = {}
    for draft in sourced:
        earlier = [first_owner[tag] for tag in draft.first_line if tag in first_owner]
        if earlier:
            draft.id = earlier[0]
        for language, name, _ in draft.names:
            first_owner.setdefault(tag_form(language, name), draft.id)


def load(paths: Iterable[str | Path], encoding: str = "utf-8") -> Taxonomy:
    drafts = read(paths, encoding)
    _bring_treatments(drafts)
    names, owners = _names(drafts)
    parents = _link(drafts, owners)
    downward, cycles = _cut_cycles(parents)
    origins = {draft.id: draft.where for draft in reversed(drafts.entries)}
    allergens, likely = _listed(drafts, "allergens"), _listed(drafts, "likely_allergens")
    entries = {
        key: Entry(key, own, tuple(parents[key]), origins[key], allergens.get(key, ()), likely.get(key, ()))
        for key, own in names.items()
    }
    _check_depth(entries, downward)

    decided, splits, lost = _exported_words(drafts, entries)
    meanings = [(tag, key) for tag, key in decided.items() if key]
    meanings += [(tag, part) for tag, split in splits.items() for part in split.parts]
    return Taxonomy(
        entries,
        names={tag: next(iter(ids)) for tag, ids in owners.items() if len(ids) == 1} | _odd_ids(entries),
        decided=decided,
        problems=(*drafts.problems, *cycles, *_collisions(owners), *lost),
        children=_inverted((key, parent) for key, own in parents.items() for parent in own),
        shared={tag: tuple(ids) for tag, ids in owners.items() if len(ids) > 1},
        exported=frozenset(entries.keys() - {draft.id for draft in drafts.entries if not draft.exported}),
        aliases=_inverted(meanings),
        splits=splits,
        fillers=dict.fromkeys(drafts.fillers, True),
    )


def _bring_treatments(drafts: Drafts) -> None:
    """A taxonomy that the workbench has exported has them already, and they are still ours to name and to group."""
    if not drafts.entries:
        return
    drafts.entries = [draft for draft in drafts.entries if draft.id not in BROUGHT]
    for key, (name, parent) in BROUGHT.items():
        parents = [(parent, _OURS)] if parent else []
        drafts.entries.append(FiledEntry(key, _OURS, [("en", name, _OURS)], parents))


def _names(drafts: Drafts) -> tuple[dict[str, dict[str, tuple[str, ...]]], Owners]:
    """Each entry's names by language, and each name's entries."""
    names: dict[str, dict[str, dict[str, None]]] = {}
    owners: Owners = defaultdict(dict)
    for draft in drafts.entries:
        own = names.setdefault(draft.id, {})
        for language, name, where in draft.names:
            if name in own.setdefault(language, {}):
                continue
            own[language][name] = None
            tag = tag_form(language, name)
            # An export repeats its decisions as names. They must not take a name from the entry that has it.
            repeats_decision = draft.exported and tag in drafts.decided
            # The reader knows the words of a treatment, and they must not take a name from an ingredient either.
            if not tag.endswith(":") and not repeats_decision and draft.id not in BROUGHT:
                owners[tag].setdefault(draft.id, where)
    in_order = {key: {language: tuple(listed) for language, listed in own.items()} for key, own in names.items()}
    return in_order, owners


def _odd_ids(entries: Collection[str]) -> dict[str, str]:
    """A catalog's tags are looked up in tag form, so an id such as en:E330 must answer to that as well."""
    owners = _inverted((key, in_tag_form(key)) for key in entries)
    return {form: ids[0] for form, ids in owners.items() if len(ids) == 1 and form not in entries}


def _check_depth(entries: dict[str, Entry], downward: list[str]) -> None:
    depths: dict[str, int] = {}
    for key in downward:
        depths[key] = max((depths[parent] + 1 for parent in entries[key].parents), default=0)
        if depths[key] > limits.TAXONOMY_DEPTH:
            raise too_deep(entries[key])


def _exported_words(
    drafts: Drafts, entries: Collection[str]
) -> tuple[dict[str, str | None], dict[str, Split], list[Problem]]:
    """A word whose ingredient has gone is a gap. What the files call it is the very thing that a curator overruled."""
    decided: dict[str, str | None] = {}
    splits: dict[str, Split] = {}
    lost = []
    # An older export may have a word as the catalog spelled it. It decides the tag form too.
    by_tag_form = {in_tag_form(tag): meaning for tag, meaning in drafts.decided.items()}
    for tag, meaning in (by_tag_form | drafts.decided).items():
        if isinstance(meaning, Split) and all(part in entries for part in meaning.parts):
            splits[tag] = meaning
        elif not isinstance(meaning, Split) and (meaning in (None, DISPUTED) or meaning in entries):
            decided[tag] = meaning
        else:
            decided[tag] = DISPUTED
            lost.append(Problem("unknown entry", "exported decisions", tag))
    return decided, splits, lost


def _listed(drafts: Drafts, name: str) -> dict[str, tuple[str, ...]]:
    """By entry, the tags of a property such as {"en": "en:gluten, en:milk"}."""
    found: dict[str, tuple[str, ...]] = {}
    for draft in drafts.entries:
        by_language = draft.properties.get(name)
        if not isinstance(by_language, dict):
            continue
        for language, value in by_language.items():
            for item in str(value or "").split(","):
                prefix, words = split_tag(item.strip())
                if words.strip():
                    found[draft.id] = (*found.get(draft.id, ()), tag_form(prefix or language, words))
    return found


def _inverted(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for member, group in pairs:
        groups.setdefault(group, []).append(member)
    return groups


def _link(drafts: Drafts, owners: Owners) -> dict[str, dict[str, str]]:
    """Each entry's parents, with the place that gives each."""
    parents: dict[str, dict[str, str]] = {draft.id: {} for draft in drafts.entries}
    for draft in drafts.entries:
        for parent, where in draft.parents:
            if parent in parents:
                found = [parent]
            elif draft.parents_by_name:
                found = _entries_called(parent, owners, drafts.synonyms)
            else:
                found = []
            was_merged = bool(draft.first_line) and draft.first_line[0] != draft.id
            if found == [draft.id] and (was_merged or parent != draft.id):
                continue  # It named the other half of an entry that has been merged.
            if len(found) == 1:
                parents[draft.id].setdefault(found[0], where)
            elif found:
                detail = f"{parent}, given for {draft.id}, could be {' or '.join(found)}"
                drafts.problems.append(Problem("ambiguous parent", where, detail))
            else:
                drafts.problems.append(Problem("unknown parent", where, f"{parent}, given for {draft.id}"))
    return parents


def _entries_called(tag: str, owners: Owners, synonyms: list[list[str]]) -> list[str]:
    for spelling in _spellings(tag, synonyms):
        if spelling in owners:
            return list(owners[spelling])
    return []


def _spellings(tag: str, synonyms: list[list[str]]) -> Iterator[str]:
    """The tag, the same in any language, and then with one word changed for a synonym, as "fiber" for "fibre"."""
    language, rest = split_tag(tag)
    yield tag
    yield f"{ANY_LANGUAGE}:{rest}"
    padded = f"-{rest}-"
    for group in synonyms:
        words = [word for own_language, word in map(split_tag, group) if own_language == language]
        for old, new in permutations(words, 2):
            if f"-{old}-" in padded:
                respelt = padded.replace(f"-{old}-", f"-{new}-").strip("-")
                yield f"{language}:{respelt}"


def _cut_cycles(parents: dict[str, dict[str, str]]) -> tuple[list[str], list[Problem]]:
    """The entries, each after its parents; and the links that had to go for that."""
    problems: list[Problem] = []
    while True:
        try:
            return list(TopologicalSorter(parents).static_order()), problems
        except CycleError as error:
            _, cycle = error.args
            *_, parent, child = cycle
            detail = f"{' > '.join(cycle[-_CYCLE_SHOWN:])}; {child} is loaded without its parent {parent}"
            problems.append(Problem("cycle", parents[child].pop(parent), detail))


def _collisions(owners: Owners) -> list[Problem]:
    problems = []
    for tag, ids in owners.items():
        if len(ids) > 1:
            first, *others = dict.fromkeys(ids.values())
            detail = f"{tag} is shared by {' and '.join(ids)}"
            if others:
                problems.append(Problem("name collision", others[-1], f"{detail} (see also {first})"))
            else:
                problems.append(Problem("name collision", first, detail))
    return problems
