import json
import os
import subprocess
import sys

import pytest

from tests.worlds import write


@pytest.mark.parametrize("console", ["cp1252", "ascii", "utf-16"])
def test_redirected_csv_and_json_are_utf_8_whatever_the_console_s_encoding(console):
    catalog = write("products.csv", 'barcode,ingredients_tags\n1001,"pl:mąka,de:käse"\n')

    def printed(style):
        command = [sys.executable, "-m", "workbench", "rank", "--catalog", catalog, "--format", style]
        ran = subprocess.run(command, env=os.environ | {"PYTHONIOENCODING": console}, capture_output=True, check=True)
        return ran.stdout.decode()

    assert ("pl:mąka" in (rows := printed("csv")), "de:käse" in rows) == (True, True)
    assert [row["tag"] for row in json.loads(printed("json"))["queues"]["all"]] == ["de:käse", "pl:mąka"]
