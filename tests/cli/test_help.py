import re

import pytest

from workbench.cli.commands import app


@pytest.mark.parametrize("words", [(), ("decide",)])
def test_every_command_is_listed_under_a_job_with_its_whole_summary(cli, words):
    group = app.commands["decide"] if words else app
    listed = cli(*words, "--help").out.partition("Show this message and exit.")[2]
    assert "..." not in listed
    assert sorted(re.findall(r"(?m)^  (\w+)  ", listed)) == sorted(group.commands)


def test_a_command_s_own_flags_come_before_the_shared_ones(cli):
    own, _, shared = cli("decide", "verdict", "--help").out.partition("Settings, which every command takes")
    assert ("--portion" in own, "--catalog" in own, "--catalog" in shared) == (True, False, True)
