import re

from tests.desk import first_hour
from tests.desk.driving import opened, serving
from tests.worlds import ROOT


def test_the_first_hour_goes_as_the_manual_says(page):
    pictures = []
    with serving("open", curator="dietitian") as url:
        first_hour.follow(opened(page, url, None), pictures.append)
    assert pictures == re.findall(r"!\[.*\]\((.*)\.png\)", (ROOT / "docs/curating.md").read_text())
