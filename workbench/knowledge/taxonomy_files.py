"""Adds taxonomy files up to one sound taxonomy, and records what had to be left out."""

from collections import defaultdict
from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from workbench import notices
from workbench.errors import WorkbenchError
from workbench.files import text
from workbench.knowledge.taxonomy import Entry, Problem, Taxonomy
from workbench.knowledge.taxonomy_formats import Drafts, read_json, read_source
from workbench.tags import ANY_LANGUAGE, split_tag, tag_form

# For each tag form, the entries that have such a name, and where each says so.
Owners = dict[str, dict[str, str]]


def load(paths: Iterable[str | Path], encoding: str = "utf-8") -> Taxonomy:
    drafts = Drafts()
    files = text.expand(paths, (".json", ".txt"))
    for path in files:
        (read_source if text.kind(path) == ".txt" else read_json)(path, encoding, drafts)
    if files and not drafts.entries and not drafts.decided:
        raise WorkbenchError(f"No taxonomy entry in {files[0]}. Expected Open Food Facts JSON or its .txt source.")

    names: dict[str, dict[str, dict[str, None]]] = {}
    origins: dict[str, str] = {}
    owners: Owners = defaultdict(dict)
    for draft in drafts.entries:
        origins.setdefault(draft.id, draft.where)
        own = names.setdefault(draft.id, {})
        for language, name, where in draft.names:
            if name not in own.setdefault(language, {}):
                own[language][name] = None
                if not (tag := tag_form(language, name)).endswith(":"):
                    owners[tag].setdefault(draft.id, where)

    parents = _link(drafts, owners)
    problems = drafts.problems + _cut_cycles(parents) + _collisions(owners)
    entries = {
        key: Entry(key, {language: tuple(of) for language, of in own.items()}, tuple(parents[key]), origins[key])
        for key, own in names.items()
    }
    decided = {tag: key for tag, key in drafts.decided.items() if key is None or key in entries}
    problems += [Problem("unknown entry", "exported decisions", tag) for tag in sorted(drafts.decided.keys() - decided)]
    unique = {tag: next(iter(ids)) for tag, ids in owners.items() if len(ids) == 1}
    taxonomy = Taxonomy(entries, unique, decided, tuple(problems))
    for key in entries:
        taxonomy.ancestors(key)  # Refuses nesting past the limit now, not in the middle of a ranking.
    return taxonomy


def warn_of_problems(taxonomy: Taxonomy) -> None:
    by_kind = defaultdict(list)
    for problem in taxonomy.problems:
        by_kind[problem.kind].append(str(problem))
    for kind, messages in by_kind.items():
        notices.warn_some(messages, f"of the kind '{kind}'; `workbench lint` lists them all")


def _link(drafts: Drafts, owners: Owners) -> dict[str, dict[str, str]]:
    """Each entry's parents, with the place that gives each."""
    parents: dict[str, dict[str, str]] = {draft.id: {} for draft in drafts.entries}
    for draft in drafts.entries:
        for parent, where in draft.parents:
            found = [parent] if parent in parents else []
            if not found and draft.parents_by_name:
                found = list(owners.get(parent) or owners.get(f"{ANY_LANGUAGE}:{split_tag(parent)[1]}") or ())
            if len(found) == 1:
                parents[draft.id].setdefault(found[0], where)
            elif found:
                detail = f"{parent}, given for {draft.id}, could be {' or '.join(found)}"
                drafts.problems.append(Problem("ambiguous parent", where, detail))
            else:
                drafts.problems.append(Problem("unknown parent", where, f"{parent}, given for {draft.id}"))
    return parents


def _cut_cycles(parents: dict[str, dict[str, str]]) -> list[Problem]:
    problems = []
    while True:
        try:
            TopologicalSorter(parents).prepare()
        except CycleError as error:
            cycle = error.args[1]
            parent, child = cycle[-2:]
            detail = f"{' > '.join(cycle[-8:])}; {child} is loaded without its parent {parent}"
            problems.append(Problem("cycle", parents[child].pop(parent), detail))
        else:
            return problems


def _collisions(owners: Owners) -> list[Problem]:
    problems = []
    for tag, ids in owners.items():
        if len(ids) > 1:
            places = list(dict.fromkeys(ids.values()))
            also = f" (see also {places[0]})" if len(places) > 1 else ""
            problems.append(Problem("name collision", places[-1], f"{tag} is shared by {' and '.join(ids)}{also}"))
    return problems
