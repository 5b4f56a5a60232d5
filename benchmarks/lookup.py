"""The app's side: loading an export with psql, and `product_answers` on a real PostgreSQL."""

import argparse
import random
import statistics
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path

import psycopg

import workbench
from benchmarks import dataset
from benchmarks.timing import duration, median, say, set_up
from tests import servers

LOOKUPS = 5_000


def load(url: str, folder: Path) -> None:
    subprocess.run([str(servers.find("psql")), url, "-f", "app/load.sql"], cwd=folder, check=True, capture_output=True)


def time_lookups(work: str, link: psycopg.Connection[tuple[object, ...]], barcodes: list[str]) -> None:
    """Each is a transaction of its own, from the request to the parsed reply. None is prepared, as behind a pooler."""
    seconds = []
    for barcode in barcodes:
        start = time.perf_counter()
        link.execute("select product_answers(%s)", [barcode], prepare=False).fetchone()
        seconds.append(time.perf_counter() - start)
    say(work, statistics.median(seconds), f"99 in 100 within {duration(statistics.quantiles(seconds, n=100)[98])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the made-up catalog is kept")
    parser.add_argument("--products", type=int, default=1_000_000)
    given = parser.parse_args()
    set_up()
    settings = dataset.settings(dataset.build(given.folder, given.products))

    with tempfile.TemporaryDirectory() as scratch, servers.postgres_server() as url:
        log, exported = Path(scratch, "none.jsonl"), Path(scratch, "exported")
        log.touch()
        dataset.load_postgres(url, settings["catalog"])
        workbench.export(exported, full=True, decisions=log, **settings)
        say("The first load", median(1, partial(load, url, exported)))
        say("The same export, loaded again", median(1, partial(load, url, exported)))

        with psycopg.connect(url, autocommit=True) as link:
            link.execute("checkpoint")
            [(size,)] = link.execute("select pg_size_pretty(pg_total_relation_size('exported_answers'))")
            print(f"PostgreSQL {link.info.server_version // 10_000}, and {size} of answers.")
            barcodes = [str(barcode) for (barcode,) in link.execute("select barcode from catalog.products")]
            dice = random.Random(1)
            time_lookups("A lookup of a random product", link, dice.choices(barcodes, k=LOOKUPS))
            padded = [f"0{barcode}" for barcode in dice.choices(barcodes, k=LOOKUPS)]
            time_lookups("The same, spelled with another zero", link, padded)
            time_lookups("A lookup of an absent barcode", link, [str(10**15 + number) for number in range(LOOKUPS)])


if __name__ == "__main__":
    main()
