"""The ingredients that the log adds to the taxonomy's, and so which ids a decision can use."""

from collections.abc import Sequence

from workbench.knowledge.layered import Layered
from workbench.knowledge.taxonomy import Entry, Taxonomy
from workbench.language.tags import own_name
from workbench.log.history import History, seen_by
from workbench.log.kinds import Addition, Alias, Record, ids_used


class Additions:
    """Only the ledger that is being made changes it."""

    def __init__(self, files: Taxonomy) -> None:
        self._files = files
        self.entries: Layered[str, Entry] = Layered(files.entries)
        self.children: Layered[str, Sequence[str]] = Layered(files.children)
        # For each id that the files lack, the lines that add it and the lines that use it, oldest first.
        self._adding: Layered[str, tuple[Record, ...]] = Layered()
        self._using: Layered[str, tuple[Record, ...]] = Layered()

    def index(self, new: Sequence[Record]) -> None:
        known = self._files.entries
        self._adding.extend(
            (each.act.ingredient, each)
            for each in new
            if isinstance(each.act, Addition) and each.act.ingredient not in known
        )
        self._using.extend((key, each) for each in new for key in ids_used(each.act) if key not in known)

    def current_id(self, key: str, record: Record) -> str:
        """Today's id for one that a line gives. A new taxonomy may have renamed it, and kept the old id as a name.

        Only a line that comes after an addition can mean the added ingredient. So adding the old id again, or
        proposing to, never draws an earlier `avoid` away from the renamed entry.
        """
        if key in self._files.entries:
            return key
        additions = self._adding.get(key, ())
        if additions and additions[0].order <= record.order:
            return key
        return self._files.undecided(key) or key

    def objection(self, record: Record) -> str | None:
        """Why a line cannot apply to the entries as they are, if it cannot."""
        act = record.act
        own_word = act.tags[0] if isinstance(act, (Alias, Addition)) else None
        used = [self.current_id(key, record) for key in ids_used(act)]
        unknown = [key for key in used if key not in self.entries and key != own_word]
        if len(unknown) == 1:
            return f"{unknown[0]} is an unknown id: it is not in the taxonomy."
        if unknown:
            return f"{' and '.join(unknown)} are unknown ids: they are not in the taxonomy."
        if isinstance(act, Alias) and act.ingredient == own_word:
            return f"{own_word} cannot be another name for itself: that is a cycle."
        if isinstance(act, Addition):
            return self._objection_to_adding(act, used)
        return None

    def settle(
        self, record: Record, on_its_word: Sequence[Record], history: History, refused: Layered[str, str]
    ) -> None:
        """Makes, moves or removes the ingredient that a line adds, as the log stands at that line."""
        assert isinstance(record.act, Addition)
        key = record.act.ingredient
        if key in self._files.entries:
            return
        so_far = [each for each in self._adding[key] if each.order <= record.order and each.id not in refused]
        replaced = seen_by([each for each in so_far if history.counts(each)], on_its_word)
        standing = [each for each in so_far if history.may_count(each) and each.id not in replaced]
        # In a conflict it has the parents of both sides, so that no avoid is lost.
        parents = [self.current_id(parent, each) for each in standing for parent in ids_used(each.act)]
        self._remove(key)
        if parents:
            self._insert(Entry(key, own_name(key), tuple(dict.fromkeys(parents)), "the decision log"))

    def bears_on_others(self, record: Record, history: History) -> bool:
        """Whether a change in a line's fate can change what other lines do, through an added ingredient."""
        for key in ids_used(record.act):
            if any(addition.order > record.order for addition in self._adding.get(key, ())):
                return True
        if not isinstance(record.act, Addition):
            return False
        key = record.act.ingredient
        others = (*self._adding.get(key, ()), *self._using.get(key, ()))
        return any(each is not record and history.may_count(each) for each in others)

    def _objection_to_adding(self, act: Addition, parents: Sequence[str]) -> str | None:
        key = act.ingredient
        if key in parents or (key in self.entries and key in self._above(parents)):
            return f"{key} cannot go under {' and '.join(act.parents)}: that makes a cycle."
        # An entry that the files have gained since, as from an export, may already say what this decision said.
        if key in self._files.entries and not set(parents) <= self._files.ancestors(key):
            return f"{key} is already in the taxonomy. Change its parents in the taxonomy's own files."
        return None

    def _above(self, keys: Sequence[str]) -> set[str]:
        found: set[str] = set()
        level = set(keys)
        while level:
            level = {parent for key in level if key in self.entries for parent in self.entries[key].parents} - found
            found |= level
        return found

    def _remove(self, key: str) -> None:
        if key not in self.entries:
            return
        for parent in self.entries[key].parents:
            self.children[parent] = [child for child in self.children[parent] if child != key]
        del self.entries[key]

    def _insert(self, entry: Entry) -> None:
        self.entries[entry.id] = entry
        self.children.extend((parent, entry.id) for parent in entry.parents)
