import pytest

import workbench
from workbench import show
from workbench.report import parameters

OWN = {"weight": 5, "weights": [1, 2], "table": "mine", "columns": ["a"], "format": "{:.1f}", "conditions": ["x"]}


@pytest.mark.parametrize("cells", [{}, {"In": ["", parameters.CELL, "weight = 5\ncatalogue = 'mine'"], "catalogue": 1}])
def test_a_reader_s_own_variables_are_no_settings(cells):
    assert parameters.given(OWN | cells | {"country": "en:france"}) == {"country": "en:france"}
    assert show.measure(OWN | cells).weight == workbench.LIVE_SCAN_WEIGHT


def test_any_setting_can_be_given_to_papermill():
    variables = {
        "In": ["", parameters.CELL, "# Parameters\ntable = 'food'\nweight = 3\n"],
        "table": "food",
        "weight": 3,
    }
    assert parameters.given(variables) == {"table": "food", "weight": 3}


def test_any_setting_can_be_written_in_the_cell_of_settings():
    cells = {"In": ["", parameters.CELL + "\nweight = 3\nmy_threshold = 2"], "weight": 3, "my_threshold": 2}
    assert parameters.given(cells) == {"weight": 3}
    with pytest.raises(workbench.UsageError, match="one setting"):
        parameters.given(cells | {"LIVE_SCAN_WEIGHT": 10})


@pytest.mark.parametrize(
    "cell",
    [
        "# Parameters\nconditions = 'x'",
        "# Parameters\ntabel = 1",
        *(f"{parameters.CELL}\n{name} = 1" for name in ("scnas", "conditions", "scan", "rule", "weights")),
    ],
)
def test_a_misspelt_parameter_is_refused(cell):
    with pytest.raises(workbench.UsageError, match="Did you mean"):
        parameters.given({"In": ["", cell]})


@pytest.mark.parametrize(
    "cells",
    [
        [parameters.CELL + "\ncountrey = 'en:france'", parameters.CELL + "\ncountry = 'en:france'"],
        [parameters.CELL, "# Parameters\ncountrey = 'en:france'", "# Parameters\ncountry = 'en:france'"],
        [parameters.CELL, "# Parameters\ncountrey = 'en:france'", parameters.CELL + "\ncountry = 'en:france'"],
    ],
)
def test_a_corrected_parameter_needs_no_restart(cells):
    variables = {"countrey": "en:france", "country": "en:france"}
    with pytest.raises(workbench.UsageError, match="Did you mean country"):
        parameters.given(variables | {"In": ["", *cells[:-1]]})
    assert parameters.given(variables | {"In": ["", *cells]}) == {"country": "en:france"}
