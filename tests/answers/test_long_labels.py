"""A label costs time and memory in proportion to its length."""

import re
import subprocess
import sys

import pytest

from tests.answers import pantry
from tests.worlds import ROOT, product

pytestmark = pytest.mark.slow

LENGTH = 100_000
# A cost that grew with the square of the length would pass both caps many times over.
MEGABYTES, CPU_SECONDS = 700, 60
TEXTS = {
    "no punctuation": "wheat flour sugar no milk may contain rice ",
    "no spaces": "weizenmehlzucker",
    "digits for spaces": "milk1",
    "one long warning": "may contain milk, rice and ",
    "brackets": "(milk ",
}
PROGRAM = f"""
import resource, sys
resource.setrlimit(resource.RLIMIT_CPU, ({CPU_SECONDS}, {CPU_SECONDS}))
import workbench
settings = dict(zip(sys.argv[1::2], sys.argv[2::2]))
measurement = workbench.measure(shelf=True, labels=True, **settings)
workbench.export("out", full=True, **settings)
[found] = workbench.product("1001", measurement)
print(found.answers["lactose"], found.answers["coeliac"])
if sys.platform == "linux":
    # There, getrusage also counts the memory of the process that started this one.
    print(open("/proc/self/status").read())
else:
    print("VmHWM:", resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
"""


def long_texts():
    yield from ((name, (unit * LENGTH)[:LENGTH]) for name, unit in TEXTS.items())
    declared = ", ".join(f"milk {number}" for number in range(5_000))
    yield "many declared after a long phrase", "rice sugar " * 5_000 + f"(contains {declared})"


@pytest.mark.parametrize("text", [pytest.param(text, id=name) for name, text in long_texts()])
def test_a_label_of_100_kb_is_read_under_a_cap(text, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    files = pantry.world([product(1001, ["en:rice"], 1, ingredients_text=text)]).files()
    arguments = [str(each) for pair in files.items() for each in pair]
    run = subprocess.run([sys.executable, "-c", PROGRAM, *arguments], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    assert not run.stdout.startswith("ok ok")
    peak_kilobytes = int(re.search(r"VmHWM:\s*(\d+)", run.stdout)[1])
    assert peak_kilobytes < MEGABYTES * 1024
