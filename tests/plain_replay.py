"""The decision log replayed as docs/log.md describes it: slowly, from the JSON lines, with no code of the package.

    line 1   sugr is another name for salt
    line 2   sugr is another name for sugar      saw line 1, so it replaces that
    line 3   sugr is not an ingredient           from another branch, and saw line 1 only

Lines 2 and 3 both stand, and they differ, so the word is a gap again. The random histories hold `Ledger` to this.
"""

import json

NAMING = ("alias", "add", "ignore", "split")
CONTROLS = ("undo", "approve", "reject")
CAUTION = {"ok": 0, "limit": 1, "avoid": 2}


class PlainReplay:
    def __init__(self, text, parents, renamed):
        """`parents` has each id of the taxonomy's files. `renamed` gives today's id for an old one, or None."""
        by_id = {line["id"]: line for line in map(json.loads, text.splitlines())}
        self.lines = sorted(by_id.values(), key=lambda line: (line["step"], line["at"], line["id"]))
        self.file_parents = parents
        self.renamed = renamed
        self.fates = {line["id"]: self.fate(line) for line in self.lines}
        self.added = {}
        self.unapplied = set()
        for place, line in enumerate(self.lines):
            if self.may_count(line) and not self.can_apply(line):
                self.unapplied.add(line["id"])
            if line["action"] == "add":
                self.settle_addition(line["tags"][0], self.lines[: place + 1])

    # Which lines count.

    def fate(self, line):
        if self.is_torn(line):
            return "torn"
        approvals, rejections = self.reviews(line, "approve"), self.reviews(line, "reject")
        undos = {undo["id"]: undo for undo in self.about(line, "undo")}
        undo_fates = {key: self.fate(undo) for key, undo in undos.items()}
        made = [undos[key] for key, fate in undo_fates.items() if fate == "counts"]
        for undo in made:
            if not approvals or any(approval["id"] in undo["saw"] for approval in approvals):
                return "undone"
        if made:
            return "contested"  # It was withdrawn in one copy of the log, and approved in another.
        if line.get("proposed_to"):
            if approvals and rejections:
                return "contested"
            if rejections:
                return "rejected"
            if not approvals:
                return "proposed"
        if "contested" in undo_fates.values():
            return "contested"
        return "counts"

    def is_torn(self, line):
        if "batch" not in line:
            return False
        return len([other for other in self.lines if other.get("batch") == line["batch"]]) < line["size"]

    def about(self, line, action):
        found = [other for other in self.lines if other["action"] == action and not self.is_torn(other)]
        return [other for other in found if line["id"] in (other.get("undoes"), other.get("proposal"))]

    def reviews(self, line, action):
        return [other for other in self.about(line, action) if other["curator"] != line["curator"]]

    def may_count(self, line):
        return self.fates[line["id"]] in ("counts", "contested")

    def waiting(self):
        return {key for key, fate in self.fates.items() if fate == "proposed"}

    # Which ingredients there are.

    def today_s_id(self, key, line):
        if key in self.file_parents:
            return key
        for earlier in self.lines[: self.lines.index(line) + 1]:
            if earlier["action"] == "add" and earlier["tags"][0] == key:
                return key
        return self.renamed(key) or key

    def ids(self, line):
        keys = [*line.get("parents", ()), *line.get("parts", ()), *line.get("added", ())]
        if "ingredient" in line:
            keys.append(line["ingredient"])
        return [self.today_s_id(key, line) for key in keys]

    def with_ancestors(self, keys):
        found = set(keys)
        for key in keys:
            found |= self.with_ancestors(self.file_parents.get(key) or self.added.get(key, ()))
        return found

    def can_apply(self, line):
        ids = self.ids(line)
        if any(key not in self.file_parents and key not in self.added for key in ids):
            return False
        if line["action"] == "alias":
            return line["ingredient"] != line["tags"][0]
        if line["action"] == "add":
            new = line["tags"][0]
            if new in self.with_ancestors(ids):
                return False
            if new in self.file_parents:
                return set(ids) <= self.with_ancestors([new])
        return True

    def settle_addition(self, new, so_far):
        """Only another addition moves an added ingredient, since later lines may rest on it."""
        if new in self.file_parents:
            return
        additions = [line for line in so_far if line["action"] == "add" and line["tags"][0] == new]
        additions = [line for line in additions if line["id"] not in self.unapplied]
        parents = {key for line in self.unreplaced(additions, ("word", new)) for key in self.ids(line)}
        self.added.pop(new, None)
        if parents:
            self.added[new] = parents

    # What stands.

    def subjects(self, line):
        action = line["action"]
        if action in NAMING:
            return [("word", tag) for tag in line["tags"]]
        if action == "verdict":
            return [("verdict", self.ids(line)[0], line["condition"], line.get("when", ""))]
        if action == "traces":
            return [("traces", line["condition"])]
        if action == "product":
            return [("product", line["barcode"])]
        if action == "answer":
            return [("answer", line["barcode"], line["condition"])]
        assert action in (*CONTROLS, "defer"), f"Teach the plain replay the action {action}."
        return []

    def on(self, subject):
        return [line for line in self.lines if subject in self.subjects(line)]

    def in_sight_of(self, line, subject):
        """The ids of what it saw on a subject, of what those lines saw, and so on."""
        seen = set()
        for other in self.on(subject):
            if other["id"] in line.get("saw", ()):
                seen |= {other["id"]} | self.in_sight_of(other, subject)
        return seen

    def unreplaced(self, lines, subject):
        replaced = set()
        for line in lines:
            if self.fates[line["id"]] == "counts":
                replaced |= self.in_sight_of(line, subject)
        return [line for line in lines if self.may_count(line) and line["id"] not in replaced]

    def standing(self, subject):
        return [line for line in self.unreplaced(self.on(subject), subject) if line["id"] not in self.unapplied]

    def all_subjects(self):
        return {subject for line in self.lines for subject in self.subjects(line)}

    # What that comes to. In a conflict, caution wins.

    def sides(self, subject):
        """What stands. If all of it is contested, then None, for "nobody has decided", is a side too."""
        standing = self.standing(subject)
        if standing and all(self.fates[line["id"]] == "contested" for line in standing):
            return [*standing, None]
        return standing

    def meaning(self, tag):
        """The ingredients that a decided word is, and those of which it warns; or "ignored", or "gap"."""
        sides = self.sides(("word", tag))
        if None in sides:
            return "gap"
        claims = set()
        for line in sides:
            if line["action"] == "add" and line["tags"][0] == tag:
                claims.add(("add", frozenset(self.ids(line))))
            elif line["action"] == "add":
                claims.add(("is", frozenset(line["tags"][:1])))
            elif line.get("traces"):
                claims.add(("warns", frozenset(self.ids(line))))
            else:
                claims.add(("is", frozenset(self.ids(line))))
        if len(claims) > 1:
            return "gap"
        [(claim, ids)] = claims
        if claim == "add":
            return {tag}, set()
        if claim == "warns":
            return set(), ids
        if not ids:
            return "ignored"
        return ids, set()

    def trace_verdict(self, condition):
        verdicts = [line["verdict"] if line else "limit" for line in self.sides(("traces", condition))]
        return max(verdicts, key=CAUTION.get, default="limit")
