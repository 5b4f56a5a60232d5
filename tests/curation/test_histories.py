"""Random histories of a team's work. The property is about products, since that is what people eat."""

import json
from pathlib import Path

import pytest

import workbench
from tests.curation.test_properties import Play
from tests.plain_replay import PlainReplay
from tests.worlds import write
from workbench import Decision, WorkbenchError, notices
from workbench.answers.answer import Method, answer_for
from workbench.answers.label import Label
from workbench.curation import knowledge_checks
from workbench.deciding.decision import request_for
from workbench.deciding.products import Products
from workbench.deciding.requests import Curator, Review, TakeBack
from workbench.deciding.submit import submit
from workbench.knowledge import easing
from workbench.log import loading
from workbench.log.kinds import ProductAnswer
from workbench.log.ledger import Ledger
from workbench.settings import resolve
from workbench.sheets import applying as sheet_applying, filled as sheet_files

CAUTION = {"ok": 0, "limit": 1, "unknown": 2, "avoid": 3}
REVIEWERS = ("first", "second", "third")
LOG = Path("decisions.jsonl")


class Team(Play):
    """Each operation returns the easings that the workbench reported for it."""

    def __init__(self, seed):
        super().__init__(seed)
        self.labels = [Label(row["barcode"], tuple(row["ingredients_tags"])) for row in self.world.products]
        self.settings = resolve(**self.files)
        self.products = Products(self.settings)
        self.ledger = loading.load(self.settings)
        self.sheets = []
        self.exports = 0
        # By the id of each answer, the cautious things that its product held when it was given.
        self.saw = {}

    def answers(self, ledger=None):
        knowledge = (ledger or self.ledger).knowledge
        return {
            (label, name): answer_for(label, name, knowledge, Method()).answer for label in self.labels for name in "ab"
        }

    def check_fails(self):
        checks = knowledge_checks.of_the_log(self.ledger)
        checks += knowledge_checks.against_the_taxonomy(self.ledger)
        return any(each.result == "fail" for each in checks)

    def save(self, request, curator):
        try:
            outcome = submit(request, self.ledger, curator, self.products, save=True)
        except WorkbenchError:
            return []
        for record in outcome.unsaved:
            if isinstance(record.act, ProductAnswer):
                [label] = [each for each in self.labels if each.barcode == record.act.barcode]
                self.saw[record.id] = self.cautious_things(label, record.act.condition)
        self.ledger = outcome.ledger
        if outcome.proposals and len(outcome.proposals) == len(outcome.records):
            return []
        return outcome.eases

    def cautious_things(self, label, condition):
        """Each with its caution. A renamed id counts as the one that it was."""
        knowledge = self.ledger.knowledge
        taxonomy, corrections = knowledge.taxonomy, knowledge.corrections.get(label.barcode, ())
        tags = [tag for tag in label.tags if not (corrections and all(tag in each.removed for each in corrections))]
        places = [("tag", key) for tag in tags for key in taxonomy.ingredients_of(tag)]
        places += [("trace", key) for tag in tags for key in taxonomy.traces_of(tag)]
        places += [("added", key) for each in corrections for key in each.added]
        things = {("incomplete", ""): 1} if any(each.incomplete for each in corrections) else {}
        for place, key in places:
            verdict = knowledge.rule_book.verdict(key, condition)
            if place == "trace":
                verdict = knowledge.trace_verdict(condition) if verdict == "avoid" else "ok"
            if verdict in ("limit", "avoid"):
                thing = place, key.replace("-x", "")
                things[thing] = max(things.get(thing, 0), CAUTION[verdict])
        return things

    def check_every_ok(self):
        """Returns how many products are ok only because a person said so."""
        set_aside = 0
        for label in self.labels:
            for name in "ab":
                found = answer_for(label, name, self.ledger.knowledge, Method())
                if found.answer == "ok":
                    saw = self.saw[found.given.decision] if found.given else {}
                    things = self.cautious_things(label, name)
                    assert all(saw.get(thing, 0) >= caution for thing, caution in things.items()), (label, things, saw)
                    set_aside += bool(things)
        return set_aside

    def answer_ok(self):
        barcode = self.dice.choice(self.labels[:4]).barcode
        return self.save(request_for(Decision.give_answer(barcode, "ok", self.dice.choice("ab"))), Curator("first"))

    def learn_something_cautious(self):
        pick, label = self.dice.choice, self.dice.choice(self.labels[:4])
        taxonomy = self.ledger.knowledge.taxonomy
        key, tag = pick(sorted(taxonomy.entries)), pick(label.tags)
        decisions = [
            Decision.correct_product(label.barcode, add=[key]),
            Decision.correct_product(label.barcode, incomplete=True),
            Decision.give_verdict(taxonomy.identify(tag) or key, pick(["limit", "avoid"]), pick("ab")),
            Decision.alias(tag, key),
        ]
        return self.save(request_for(pick(decisions)), Curator("first"))

    def decision(self):
        pick, entries = self.dice.choice, sorted(self.ledger.knowledge.taxonomy.entries)
        word, key, barcode = pick(self.words + self.ids), pick(entries), pick(self.labels).barcode
        value, name = pick(["ok", "ok", "limit", "avoid", "avoid"]), pick("ab")
        return pick(
            [
                Decision.alias(word, key),
                Decision.add(word, key),
                Decision.ignore(word),
                Decision.split(word, *self.dice.sample(entries, 2), traces=pick([True, False])),
                Decision.give_verdict(key, value, name, scope=pick(["family", "self"])),
                Decision.give_verdict(key, value, name, except_suspects=True, cover=pick([True, False])),
                Decision.give_trace_verdict(value, name),
                Decision.give_answer(barcode, value, name),
                Decision.correct_product(barcode, add=[key]),
            ]
        )

    def decide(self):
        curator = Curator("first", self.dice.choice([(), REVIEWERS]))
        return self.save(request_for(self.decision()), curator)

    def undo(self):
        return self.save(TakeBack(self.dice.choice([None, *self.ledger.history.records])), Curator("first"))

    def review(self):
        waiting = sorted(self.ledger.history.waiting.values(), key=lambda each: each.order)
        keys = [each.id for each in waiting[:1]]
        return self.save(Review(keys, approve=self.dice.random() < 0.7), Curator("second", REVIEWERS))

    def split_review(self):
        """The copy that approved is the one that has been answering; then the other is merged in."""
        self.save(request_for(self.decision()), Curator("first", REVIEWERS, review_all=True))
        last, fork = self.ledger.history.last, self.ledger
        if last is None or last.id not in fork.history.waiting:
            return []
        common = LOG.read_text()
        turning_down = self.dice.choice([Review([last.id], approve=False), TakeBack(last.id)])
        self.save(turning_down, Curator("third", REVIEWERS))
        theirs = LOG.read_text().removeprefix(common)
        LOG.write_text(common)
        self.ledger = fork.caught_up()
        self.observe(lambda: self.save(Review([last.id], approve=True), Curator("second", REVIEWERS)))
        self.observe(lambda: self.quietly(lambda: LOG.write_text(LOG.read_text() + theirs)))
        return None

    def rename(self):
        """Upstream keeps the old id as a name."""
        old = self.dice.choice(sorted(self.world.taxonomy))
        taxonomy = json.loads(json.dumps(self.world.taxonomy).replace(f'"{old}"', f'"{old}-x"'))
        taxonomy[f"{old}-x"].setdefault("synonyms", {"en": []})["en"].append(old[3:].replace("-", " "))
        self.world.taxonomy = taxonomy
        self.observe(lambda: self.quietly(lambda: write(self.files["taxonomy"], json.dumps(taxonomy))))
        self.observe(lambda: self.save(request_for(Decision.add(old, f"{old}-x")), Curator("first", REVIEWERS, True)))
        return

    def add_a_rule(self):
        """A running desk has the earlier files, and compares them with the new."""
        before = self.ledger
        self.quietly(lambda: write(self.files["rules"], self.files["rules"].read_text() + ",".join(self.rule()) + "\n"))
        return easing.easings(before.knowledge, self.ledger.knowledge)

    def load_an_export(self):
        """It is the same knowledge, so nothing is reported."""
        self.exports += 1
        folder = f"export-{self.exports}"
        workbench.export(folder, settings=self.settings)
        on_top = {name: [*getattr(self.settings, name), folder] for name in ("taxonomy", "rules")}
        self.settings = resolve(**self.files | on_top)
        self.ledger = loading.load(self.settings)
        return []

    def write_a_sheet(self):
        word, key = self.dice.choice(self.words), self.dice.choice(self.ids)
        rows = f"{word},unnamed,ignore,,\n{key},unscored,verdict,ok,a\n"
        self.sheets.append(write(f"sheet-{len(self.sheets)}.csv", f"tag,queue,action,verdict,condition\n{rows}"))
        return []

    def apply_an_old_sheet(self):
        if not self.sheets:
            return []
        sheet = sheet_files.read(self.dice.choice(self.sheets), "utf-8", "ab")
        try:
            found = sheet_applying.submit_sheet(sheet, self.ledger, Curator("other"), self.products, None, save=True)
        except WorkbenchError:
            return []
        records = self.ledger.history.records
        assert all(
            records[key].curator == "other"
            for each in found.outcome.records
            for key in each.saw
            if key not in self.ledger.refused
        )
        self.ledger = found.outcome.ledger
        return found.outcome.eases

    def quietly(self, change):
        """What happens on the disk, with nobody asking what it eases."""
        change()
        self.ledger = self.ledger.caught_up()
        return []

    def observe(self, operation):
        """An operation of several steps observes each itself, and returns None."""
        was, meaning = self.answers(), self.ledger.knowledge.taxonomy
        reported = operation()
        if reported is None:
            return 0
        now = self.answers()
        fallen = [
            place for place in was if was[place] in ("limit", "avoid") and CAUTION[now[place]] < CAUTION[was[place]]
        ]
        eased = {(each.subject, each.condition) for each in reported}
        for label, name in fallen:
            added = [key for each in self.ledger.knowledge.corrections.get(label.barcode, ()) for key in each.added]
            parts = [key for tag in label.tags for key in (*meaning.ingredients_of(tag), *meaning.traces_of(tag))]
            causes = {(subject, name) for subject in (label.barcode, "traces", *label.tags, *parts, *added)}
            assert causes & eased or self.check_fails(), f"{label} went from {was[label, name]} to {now[label, name]}"
        return len(fallen)


@pytest.mark.parametrize("seed", range(16))
def test_no_answer_leaves_limit_or_avoid_without_a_reported_easing_or_a_failing_check(seed):
    with notices.silenced():
        team = Team(seed)
        often = [team.decide] * 8 + [team.undo, team.review, team.write_a_sheet, team.apply_an_old_sheet] * 2
        seldom = [team.split_review, team.rename, team.add_a_rule, team.load_an_export]
        for _ in range(45):
            team.observe(team.dice.choice(often + seldom))
            team.check_every_ok()
            assert_the_quick_ways_agree_with_the_plain(team)
        assert team.answers() == team.answers(loading.load(team.settings))


@pytest.mark.parametrize("seed", range(8))
def test_no_product_is_ok_while_it_holds_something_cautious_that_nobody_saw(seed):
    with notices.silenced():
        team = Team(seed)
        often = [team.answer_ok, team.learn_something_cautious] * 4 + [team.decide, team.undo] * 2
        seldom = [team.review, team.split_review, team.rename, team.add_a_rule]
        set_aside = 0
        for _ in range(45):
            team.observe(team.dice.choice(often + seldom))
            set_aside += team.check_every_ok()
        assert set_aside


def assert_the_ledger_equals_the_plain_replay(ledger):
    files, taxonomy = ledger.files.base, ledger.knowledge.taxonomy
    parents = {key: entry.parents for key, entry in files.entries.items()}
    plain = PlainReplay(LOG.read_text() if LOG.exists() else "", parents, files.undecided)
    assert (set(ledger.history.waiting), set(ledger.refused)) == (plain.waiting(), plain.unapplied)
    assert {key: set(entry.parents) for key, entry in taxonomy.entries.items() if key not in parents} == plain.added

    records = ledger.history.records.values()
    standing = {
        each.id for record in records for subject in ledger.subjects(record) for each in ledger.standing(subject)
    }
    assert standing == {line["id"] for subject in plain.all_subjects() for line in plain.standing(subject)}

    for topic, tag, *_ in plain.all_subjects():
        if topic == "word" and plain.standing((topic, tag)):
            meaning = set(taxonomy.ingredients_of(tag)), set(taxonomy.traces_of(tag))
            if not any(meaning):
                meaning = "ignored" if taxonomy.ignores(tag) else "gap"
            assert meaning == plain.meaning(tag), tag
    assert [ledger.knowledge.trace_verdict(name) for name in "ab"] == [plain.trace_verdict(name) for name in "ab"]


def assert_the_quick_ways_agree_with_the_plain(team):
    assert_the_ledger_equals_the_plain_replay(team.ledger)
    quick = team.ledger
    plain = Ledger.replayed(quick.files, quick.store, quick.history.records.values())
    assert (dict(quick.refused), dict(quick.disputed)) == (dict(plain.refused), dict(plain.disputed))
    for part in ("entries", "decided", "splits"):
        assert dict(getattr(quick.knowledge.taxonomy, part)) == dict(getattr(plain.knowledge.taxonomy, part))
    for key in plain.knowledge.taxonomy.entries:
        for name in "ab":
            assert quick.knowledge.rule_book.verdicts(key).get(name) == plain.knowledge.rule_book.ruling(key, name)
