import random
from pathlib import Path

import pytest

import workbench
from tests.worlds import TINY
from workbench import Decision, WorkbenchError
from workbench.knowledge import layered
from workbench.log import line_format

LOG = Path("decisions.jsonl")


def test_a_save_parses_only_what_others_have_added(tiny, monkeypatch):
    measurement = tiny.decide([Decision.ignore(f"en:w{n}") for n in range(50)])
    workbench.decide(Decision.ignore("en:sugr"), curator="other", **TINY)
    parsed, parse = [], line_format.from_line
    monkeypatch.setattr(line_format, "from_line", lambda line: parsed.append(line) or parse(line))
    measurement = measurement.decide(Decision.add("en:aquafaba", "en:oat")).undo().decide(Decision.ignore("en:x"))
    assert len(parsed) == 1
    assert measurement.queue("unnamed")["tag"].to_list() == ["en:aquafaba"]


@pytest.mark.parametrize("longer", ["", "\n\n"])
def test_a_log_that_was_rewritten_in_place_is_read_anew(tiny, longer):
    measurement = tiny.decide(Decision.alias("en:sugr", "en:salt"))
    LOG.write_text(LOG.read_text().replace("en:salt", "en:milk") + longer)
    assert measurement.decide(Decision.ignore("en:x")).knowledge.verdicts("en:sugr") == {"lactose": "avoid"}


def test_a_list_is_saved_whole_or_not_at_all(tiny):
    with pytest.raises(WorkbenchError, match="unknown id"):
        tiny.decide([Decision.ignore("en:sugr"), Decision.alias("en:x", "en:y")])
    assert not LOG.exists()


def test_copies_of_a_layered_dict_are_independent(monkeypatch):
    monkeypatch.setattr(layered, "_MOST_RECENT", 3)
    dice, pairs = random.Random(0), [(layered.Layered({1: "a"}), {1: "a"})]
    for _ in range(300):
        ours, plain = (each.copy() for each in dice.choice(pairs[-4:]))
        key, value = dice.randrange(9), dice.choice([None, "a", "b"])
        ours.keep_unless_empty(key, value)
        pairs.append((ours, {k: v for k, v in (plain | {key: value}).items() if v}))
        other, its = dice.choice(pairs[-6:])
        assert layered.differing(ours, other) == {key for key, _ in pairs[-1][1].items() ^ its.items()}
    assert all((dict(ours), len(ours), bool(ours)) == (plain, len(plain), bool(plain)) for ours, plain in pairs)
