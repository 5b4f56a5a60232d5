import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[1] / "install-servers.sh"


@pytest.mark.parametrize(("probe", "status"), [("true", 0), ("false", 1)])
def test_a_probe_that_fails_is_not_read_as_nothing_missing(probe, status, tmp_path):
    assert subprocess.run(["sh", SCRIPT, probe], cwd=tmp_path, check=False).returncode == status
