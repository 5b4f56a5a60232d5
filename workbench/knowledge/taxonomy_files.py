"""Adds taxonomy files up to one sound taxonomy, and records what had to be left out."""

from collections import defaultdict
from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from workbench import limits, notices
from workbench.errors import WorkbenchError
from workbench.files import text
from workbench.knowledge.taxonomy import Entry, Problem, Taxonomy, too_deep
from workbench.knowledge.taxonomy_formats import Draft, Drafts, read_json, read_source
from workbench.language.tags import ANY_LANGUAGE, split_tag, tag_form

# For each tag form, the entries that have such a name, and where each says so.
Owners = dict[str, dict[str, str]]
# Open Food Facts joins its source files in this order, which decides the id of an entry that several of them have.
_FILES = (
    "additives_classes additives minerals vitamins amino_acids nucleotides other_nutritional_substances ingredients"
)
_BUILD_ORDER = {name: place - len(_FILES.split()) for place, name in enumerate(_FILES.split())}


def read(paths: Iterable[str | Path], encoding: str) -> Drafts:
    drafts = Drafts()
    files = text.expand(paths, (".json", ".txt"))
    ranked = iter(sorted(filter(_is_source, files), key=lambda path: _BUILD_ORDER.get(path.name.partition(".")[0], 0)))
    for path in files:
        read_source(next(ranked), encoding, drafts) if _is_source(path) else read_json(path, encoding, drafts)
    if files and not drafts.entries and not drafts.decided:
        raise WorkbenchError(f"No taxonomy entry in {files[0]}. Expected Open Food Facts JSON or its .txt source.")
    _merge([draft for draft in drafts.entries if draft.path])
    return drafts


def _is_source(path: Path) -> bool:
    return text.kind(path) == ".txt"


def _merge(sourced: list[Draft]) -> None:
    """As Open Food Facts' build does, an entry joins the earlier one that already has its first name."""
    first_owner: dict[str, str] = {}
    for draft in sourced:
        draft.id = first_owner.get(draft.id, draft.id)
        for language, name, _ in draft.names:
            first_owner.setdefault(tag_form(language, name), draft.id)


def load(paths: Iterable[str | Path], encoding: str = "utf-8") -> Taxonomy:
    drafts = read(paths, encoding)
    names: dict[str, dict[str, dict[str, None]]] = {}
    origins: dict[str, str] = {}
    owners: Owners = defaultdict(dict)
    for draft in drafts.entries:
        origins.setdefault(draft.id, draft.where)
        own = names.setdefault(draft.id, {})
        for language, name, where in draft.names:
            if name not in own.setdefault(language, {}):
                own[language][name] = None
                tag = tag_form(language, name)
                # An export repeats its decisions as names. They must not take a name from the entry that has it.
                if not tag.endswith(":") and not (draft.exported and tag in drafts.decided):
                    owners[tag].setdefault(draft.id, where)

    parents = _link(drafts, owners)
    downward, cycles = _cut_cycles(parents)
    problems = drafts.problems + cycles + _collisions(owners)
    allergens, likely = _listed(drafts, "allergens"), _listed(drafts, "likely_allergens")
    entries = {
        key: Entry(
            key,
            {language: tuple(of) for language, of in own.items()},
            tuple(parents[key]),
            origins[key],
            allergens.get(key, ()),
            likely.get(key, ()),
        )
        for key, own in names.items()
    }
    decided = {tag: key for tag, key in drafts.decided.items() if key is None or key in entries}
    problems += [Problem("unknown entry", "exported decisions", tag) for tag in sorted(drafts.decided.keys() - decided)]
    unique = {tag: next(iter(ids)) for tag, ids in owners.items() if len(ids) == 1}
    taxonomy = Taxonomy(
        entries,
        unique,
        decided,
        tuple(problems),
        children=_inverted((key, parent) for key, own in parents.items() for parent in own),
        shared={tag: tuple(ids) for tag, ids in owners.items() if len(ids) > 1},
        exported=frozenset(entries.keys() - {draft.id for draft in drafts.entries if not draft.exported}),
        aliases=_inverted((tag, key) for tag, key in decided.items() if key),
    )
    depths: dict[str, int] = {}
    for key in downward:
        depths[key] = max((depths[parent] + 1 for parent in parents[key]), default=0)
        if depths[key] > limits.TAXONOMY_DEPTH:
            raise too_deep(entries[key])
    return taxonomy


def warn_of_problems(taxonomy: Taxonomy) -> None:
    by_kind = defaultdict(list)
    for problem in taxonomy.problems:
        by_kind[problem.kind].append(str(problem))
    for kind, messages in by_kind.items():
        notices.warn_some(messages, f"of the kind '{kind}'; `workbench lint` lists them all")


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
            found = [parent] if parent in parents else []
            if not found and draft.parents_by_name:
                spellings = [parent, f"{ANY_LANGUAGE}:{split_tag(parent)[1]}"]
                spellings += () if any(each in owners for each in spellings) else _respelt(parent, drafts.synonyms)
                found = next((list(owners[each]) for each in spellings if each in owners), [])
            if found == [draft.id] and parent != draft.id:
                continue  # It named the other half of an entry that has been merged.
            if len(found) == 1:
                parents[draft.id].setdefault(found[0], where)
            elif found:
                detail = f"{parent}, given for {draft.id}, could be {' or '.join(found)}"
                drafts.problems.append(Problem("ambiguous parent", where, detail))
            else:
                drafts.problems.append(Problem("unknown parent", where, f"{parent}, given for {draft.id}"))
    return parents


def _respelt(tag: str, synonyms: list[list[str]]) -> list[str]:
    language, rest = split_tag(tag)
    groups = (
        [split_tag(each)[1] for each in group] for group in synonyms if group and split_tag(group[0])[0] == language
    )
    pairs = ((old, new) for group in groups for old in group if f"-{old}-" in f"-{rest}-" for new in group)
    return [f"{language}:{f'-{rest}-'.replace(f'-{old}-', f'-{new}-').strip('-')}" for old, new in pairs]


def _cut_cycles(parents: dict[str, dict[str, str]]) -> tuple[list[str], list[Problem]]:
    """The entries, each after its parents; and the links that had to go for that."""
    problems: list[Problem] = []
    while True:
        try:
            return list(TopologicalSorter(parents).static_order()), problems
        except CycleError as error:
            cycle = error.args[1]
            parent, child = cycle[-2:]
            detail = f"{' > '.join(cycle[-8:])}; {child} is loaded without its parent {parent}"
            problems.append(Problem("cycle", parents[child].pop(parent), detail))


def _collisions(owners: Owners) -> list[Problem]:
    problems = []
    for tag, ids in owners.items():
        if len(ids) > 1:
            places = list(dict.fromkeys(ids.values()))
            also = f" (see also {places[0]})" if len(places) > 1 else ""
            problems.append(Problem("name collision", places[-1], f"{tag} is shared by {' and '.join(ids)}{also}"))
    return problems
