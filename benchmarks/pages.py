"""`workbench pages` on a taxonomy of real size: a first site, and the same site written again over it."""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import dataset
from benchmarks.timing import medians, say


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--taxonomy", help="a made-up one of 6,000 entries by default, with its rules")
    parser.add_argument("--rules")
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    if bool(given.taxonomy) != bool(given.rules):
        parser.error("Give both --taxonomy and --rules, or neither.")

    with tempfile.TemporaryDirectory() as scratch:
        files = {"taxonomy": given.taxonomy, "rules": given.rules}
        if not given.taxonomy:
            files = dataset.settings(dataset.build(Path(scratch, "made-up"), 1_000))
        site = Path(scratch, "site")
        flags = [f"--taxonomy={files['taxonomy']}", f"--rules={files['rules']}", "--url=https://example.org"]

        def write() -> None:
            command = [sys.executable, "-m", "workbench", "pages", "--no-cache", f"--out={site}", *flags]
            subprocess.run(command, capture_output=True, check=True)

        seconds = medians(given.runs, clear=lambda: shutil.rmtree(site, ignore_errors=True), first=write, again=write)
        pages = list(site.rglob("*.html"))
        megabytes = sum(page.stat().st_size for page in pages) / 1e6
        say(f"{len(pages):,} pages, with start-up", seconds["first"], f"{megabytes:.0f} MB")
        say("The same, over last week's site", seconds["again"])


if __name__ == "__main__":
    main()
