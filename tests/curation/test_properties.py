"""Random taxonomies with several parents, rules and logs, against a plain statement of the meanings."""

import csv
import json
import random
from contextlib import suppress
from pathlib import Path

import pytest

import workbench
from tests.worlds import THIS, World, product, submitted, write
from workbench import Decision, WorkbenchError
from workbench.curation.preview import effect
from workbench.deciding.decision import request_for
from workbench.deciding.requests import Review, TakeBack
from workbench.knowledge.treatments import BROUGHT

ROOTS = ["almond", "barley", "celery", "dates", "fennel"]
FORMS = ["flour", "paste", "syrup"]
CAUTION = {"ok": 0, None: 1, "limit": 2, "avoid": 3}
SEEDS = range(12)
LOG = Path("decisions.jsonl")


class Play:
    def __init__(self, seed):
        self.dice = dice = random.Random(seed)
        compounds = [f"{root}-{form}" for root in ROOTS for form in FORMS]
        dice.shuffle(compounds)
        self.ids = [f"en:{name}" for name in [*dice.sample(ROOTS + FORMS, 8), *compounds[:7]]]
        self.words = [f"en:{name}" for name in [*compounds[7:12], "thing", "stuff"]]
        self.world = World(
            [product(1000 + place, dice.sample(self.ids + self.words, 2)) for place in range(20)],
            [(THIS, 1000 + place, 1 + place) for place in range(20)],
            {
                key: {"parents": dice.sample(self.ids[:place], min(place, dice.randrange(3)))}
                for place, key in enumerate(self.ids)
            },
            [self.rule() for _ in range(6)],
        )
        self.files = self.world.files()

    def rule(self):
        pick = self.dice.choice
        return pick("aab"), pick(self.ids[:10]), pick(["ok", "limit", "avoid"]), pick(["family", "family", "self"])

    def request(self, measurement):
        pick, taxonomy = self.dice.choice, measurement.knowledge.taxonomy
        word, key = pick(self.words * 3 + self.ids), pick(sorted(taxonomy.entries.keys() - BROUGHT))
        members = sorted(taxonomy.descendants(key))
        value, condition = pick(["ok", "ok", "limit", "avoid"]), pick("aab")
        decisions = [
            Decision.alias(word, key),
            Decision.add(word, key, pick(self.ids)),
            Decision.ignore(word),
            Decision.give_verdict(key, value, condition, scope=pick(["family", "self"])),
            Decision.give_verdict(key, value, condition, excepted=[pick(members)] if members else []),
            Decision.give_verdict(key, value, condition, except_suspects=True),
        ]
        undone = [TakeBack(pick(list(measurement.ledger.history.records) or [None]))]
        return pick([*map(request_for, decisions), *undone])

    def steps(self, count, **settings):
        """Each saved outcome, with the measurements before and after it."""
        before = workbench.measure(**self.files | settings)
        for _ in range(count):
            with suppress(WorkbenchError):
                outcome = submitted(before, self.request(before))
                yield before, outcome, (before := before.under(outcome.ledger))

    def table(self, **settings):
        """What a new process would read."""
        return snapshot(workbench.measure(**self.files | settings).knowledge, self.words)


def snapshot(knowledge, words):
    taxonomy, rules = knowledge.taxonomy, knowledge.rule_book
    ruled = {(key, name): rule for key in taxonomy.entries for name, rule in rules.verdicts(key).items()}
    return {
        "verdicts": {place: rule.verdict for place, rule in ruled.items()},
        "own": {place for place, rule in ruled.items() if rule.ingredient == place[0]},
        "means": {tag: taxonomy.identify(tag) for tag in {*words, *taxonomy.entries}},
        "ignored": {tag for tag in {*words, *taxonomy.entries} if taxonomy.ignores(tag)},
        "entries": set(taxonomy.entries),
        "decided": {tag: key for tag, key in taxonomy.decided.items() if key},
        "lineages": {key: {key, *knowledge.base.ancestors(key)} for key in knowledge.base.entries},
    }


def brute_force(was, now):
    def verdict(state, tag, name):
        return state["verdicts"].get((state["means"].get(tag), name))

    def mentions(state, subject, name):
        parts = [f"en:{part}" for part in subject[3:].split("-") if f"en:{part}" != subject]
        meant = {*parts, *(state["means"].get(part) for part in parts)} - {subject}
        # A decided "almond paste" is also mentioned by any paste that is a kind of almond, or that mentions one.
        kinds = {kind for key in (subject, *parts) for kind in state["lineages"].get(key, ())} - {subject}
        for tag, key in state["decided"].items():
            words = tag[3:].split("-")
            if len(words) == 2 and subject not in (tag, key):
                pairs = (words, words[::-1])
                if any(own in subject[3:].split("-") and f"en:{kind}" in kinds for own, kind in pairs):
                    meant.add(key)
        if subject not in state["entries"]:
            # A word may also stand for whatever the names of those, or of their families, mention.
            for key in list(meant):
                families = state["lineages"].get(key, set())
                meant |= {f"en:{part}" for family in families for part in family[3:].split("-")} - families
        return {key for key in meant if state["verdicts"].get((key, name)) in ("limit", "avoid")}

    def suspect(state, tag, name):
        key = state["means"].get(tag)
        judged = (key, name) in state["own"]
        answered = set() if not judged else mentions(state, key, name)
        return (
            verdict(state, tag, name) in ("ok", None)
            and not (judged and key == tag)
            and mentions(state, tag, name) - answered
        )

    found = set()
    for name in "ab":
        for key in was["entries"] & now["entries"]:
            old, new = was["verdicts"].get((key, name)), now["verdicts"].get((key, name))
            doubted = mentions(was, key, name) or mentions(now, key, name)
            if CAUTION[new] < CAUTION[old] and (old or (doubted and (key, name) not in now["own"])):
                found.add((key, name))
        for tag in {*was["means"], *now["means"]}:
            old, new = verdict(was, tag, name), verdict(now, tag, name)
            key, ignored = now["means"].get(tag), tag in now["ignored"] - was["ignored"]
            moved = ignored or key != was["means"].get(tag)
            judged = key == tag and (tag, name) in now["own"]
            doubted = (moved and not judged and suspect(was, tag, name)) or (not ignored and suspect(now, tag, name))
            fell = old in ("limit", "avoid") and CAUTION[new] < CAUTION[old]
            if (moved and fell) or (doubted and (ignored or (old, new) == (None, "ok"))):
                found.add((tag, name))
    return found


def eased(changes):
    return set(changes.filter("eases").select("ingredient", "condition").rows())


@pytest.mark.parametrize("seed", SEEDS)
def test_every_path_reports_the_easings_of_brute_force_and_no_other(seed):
    play = Play(seed)
    start = state = play.table()
    found = 0
    for before, outcome, after in play.steps(25):
        state, earlier = snapshot(after.knowledge, play.words), state
        assert {(each.subject, each.condition) for each in effect(outcome, before).eases} == brute_force(earlier, state)
        found += len(outcome.eases)
    assert (play.table(), found > 0) == (state, True)
    assert eased(workbench.diff(**play.files).changes) == brute_force(start, state)
    old_rules = write("old.csv", play.files["rules"].read_text() + ",".join(play.rule()) + "\n")
    assert eased(workbench.diff(before_rules=old_rules, **play.files).changes) == brute_force(
        play.table(rules=old_rules), state
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_under_review_nothing_eases_until_it_is_approved(seed):
    play, team = Play(seed), {"reviewers": ["first", "second"]}
    for before, outcome, after in play.steps(20, curator="first", **team):
        was, now, would = (snapshot(each.knowledge, play.words) for each in (before, after, outcome.approved))
        assert (outcome.status == "proposed") == bool(brute_force(was, would))
        assert now == (was if outcome.status == "proposed" else would)
    measurement = workbench.measure(**play.files | team, curator="second")
    for key in list(measurement.ledger.history.waiting):
        with suppress(WorkbenchError):
            outcome = submitted(measurement, Review([key], True))
            was, measurement = snapshot(measurement.knowledge, play.words), measurement.under(outcome.ledger)
            now = snapshot(measurement.knowledge, play.words)
            assert {(each.subject, each.condition) for each in outcome.eases} == brute_force(was, now)
    assert play.table() == snapshot(measurement.knowledge, play.words)


def merged(play):
    list(play.steps(8))
    common, sides = LOG.read_text(), []
    for _ in range(2):
        LOG.write_text(common)
        list(play.steps(10))
        sides.append(LOG.read_text().removeprefix(common))
    return common, sides


@pytest.mark.parametrize("seed", SEEDS)
def test_neither_the_order_of_a_merge_nor_the_clocks_matter(seed):
    play = Play(seed)
    common, (left, right) = merged(play)
    LOG.write_text(common + left)
    running = workbench.measure(**play.files)
    LOG.write_text(common + left + right)
    expected = play.table()
    assert snapshot(running.refresh().knowledge, play.words) == expected
    lines = [json.loads(line) for line in (common + right + left).splitlines()]
    play.dice.shuffle(lines)
    LOG.write_text(
        "".join(json.dumps(line | {"at": f"{play.dice.randrange(2000, 2999)}-01-01"}) + "\n" for line in lines)
    )
    assert play.table() == expected


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("conflicts", [False, True])
def test_exported_files_give_the_verdicts_of_the_log(seed, conflicts):
    play = Play(seed)
    common, sides = merged(play)
    LOG.write_text(common + "".join(sides[: 1 + conflicts]))
    logged = play.table()
    workbench.export("out", full=not conflicts, **play.files)
    on_top = {name: [play.files[name], "out"] for name in ("taxonomy", "rules")}
    assert play.table(**on_top, decisions=write("none.jsonl", ""))["verdicts"] == logged["verdicts"]
    if not conflicts:
        assert play.table(**on_top)["verdicts"] == logged["verdicts"]
        rows = list(csv.DictReader(Path("out/app/verdicts.csv").read_text().splitlines()))
        for row in rows:
            expected = logged["verdicts"].get((logged["means"][row["tag"]], row["condition"]), "")
            assert row["verdict"] == ("ignored" if row["tag"] in logged["ignored"] else expected)
        assert {row["tag"] for row in rows} >= {tag for tag, key in logged["means"].items() if key}
