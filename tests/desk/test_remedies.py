import base64

import pytest

from tests.desk.tabs import desk_on, sheet
from tests.worlds import bakery
from workbench.desk.remedies import without_commands


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("It stores ancestors. Add --drop-implied.", "It stores ancestors. Whoever runs the desk can look into it."),
        (
            "Too slow. Raise --statement-timeout, or use `workbench snapshot`.",
            "Too slow. Whoever runs the desk can look into it.",
        ),
        (
            "No lookups (late; check the server, or raise --scans-timeout), so by seed.",
            "No lookups (late; check the server), so by seed.",
        ),
        ("Mend:\n... and 3 more, which `workbench check` counts.", "Mend:\n... and 3 more."),
        (
            "Line 2: the action is '--help'. Expected alias, or add.",
            "Line 2: the action is '--help'. Expected alias, or add.",
        ),
    ],
)
def test_a_remedy_that_needs_a_terminal_is_left_out(message, shown):
    assert without_commands(message) == shown


def test_no_flag_reaches_the_page():
    tab = desk_on(bakery().files(), scan_cap=1)
    [warning] = tab.look()["warnings"]
    assert ("The cap of 1" in warning, "--" in warning) == (True, False)
    in_cp1252 = base64.b64encode("tag,action\nfr:blé-dur,ignore\n".encode("cp1252")).decode()
    assert tab.preview(asked=sheet("") | {"content": in_cp1252})["error"].endswith("Save the file as UTF-8.")
