"""Made-up catalogs, and ways to put them in files and servers."""

import csv
import json
import random
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import psycopg

import workbench
from workbench import months
from workbench.deciding.products import Products
from workbench.deciding.requests import Curator
from workbench.deciding.submit import submit
from workbench.knowledge import taxonomy_files

ROOT = Path(__file__).parent.parent
FIXTURE = ROOT / "data/fixtures/tiny"
TINY = {
    "catalog": FIXTURE / "products.csv",
    "scans": FIXTURE / "scans.csv",
    "taxonomy": FIXTURE / "taxonomy.json",
    "rules": FIXTURE / "rules.csv",
}
LAST, THIS = "2026-08", "2026-09"
COLUMNS = {
    "barcode": "text primary key",
    "ingredients_tags": "text[]",
    "unique_scans_n": "bigint",
    "status": "text",
    "countries_tags": "text[]",
    "product_name": "text",
    "ingredients_text": "text",
    "ingredients_original_tags": "text[]",
    "allergens_tags": "text[]",
    "traces_tags": "text[]",
    "labels_tags": "text[]",
}


def flags(settings):
    listed = []
    for name, value in settings.items():
        for each in value if isinstance(value, list) else [value]:
            if each is not None and each is not False:
                listed += [f"--{name.replace('_', '-')}", *([] if each is True else [str(each)])]
    return listed


def submitted(measurement, request, save=True):
    """The outcome of a request, as the measurement's curator."""
    settings = measurement.settings
    return submit(request, measurement.ledger, Curator.of(settings), Products(settings, measurement.catalog), save=save)


def results(files, **more):
    return {each.name: each.result for each in workbench.check(**files | more)}


def answer(barcode, files, condition="gluten", **more):
    return workbench.product(str(barcode), **files | more)[0].answers[condition]


def verdict_of(key, files, condition="gluten", **more):
    found = workbench.verdicts(**files | more).verdicts.filter(ingredient=key, condition=condition)["verdict"]
    return found[0] if len(found) else None


def add_rules(files, *rows):
    write(files["rules"], files["rules"].read_text() + "".join(f"{row}\n" for row in rows))


def write(name, content):
    path = Path(name).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def taxonomy_of(entries):
    content = {entry.id: {"synonyms": entry.names, "parents": entry.parents} for entry in entries}
    with tempfile.TemporaryDirectory() as folder:
        return taxonomy_files.load([write(Path(folder, "taxonomy.json"), json.dumps(content))])


def product(barcode, tags, seed=None, **more):
    return {"barcode": str(barcode), "ingredients_tags": tags, "unique_scans_n": seed, **more}


@dataclass
class World:
    products: list
    scans: list = field(default_factory=list)
    taxonomy: dict = field(default_factory=lambda: {"en:known": {}})
    rules: list = field(default_factory=list)

    def files(self):
        scans = "".join(f"{month},{barcode},{count}\n" for month, barcode, count in self.scans)
        rules = "".join(",".join(rule) + "\n" for rule in self.rules)
        return {
            "catalog": write("products.jsonl", "\n".join(map(json.dumps, self.products))),
            "scans": write("scans.csv", f"month,barcode,count\n{scans}"),
            "month": THIS,
            "taxonomy": write("taxonomy.json", json.dumps(self.taxonomy)),
            "rules": write("rules.csv", f"condition,ingredient,verdict,scope\n{rules}"),
        }

    def measure(self, shelf=True, **settings):
        return workbench.measure(shelf=shelf, **self.files() | settings)


def tiny_products():
    with TINY["catalog"].open() as file:
        rows = list(csv.DictReader(file))
    for row in rows:
        row["unique_scans_n"] = int(row["unique_scans_n"] or 0)
        for name in ("ingredients_tags", "countries_tags"):
            row[name] = row[name].split(",") if row[name] else None
    return rows


def load(postgres, products):
    with psycopg.connect(postgres) as link:
        link.execute("drop schema if exists catalog cascade; create schema catalog")
        link.execute(f"create table catalog.products ({', '.join(map(' '.join, COLUMNS.items()))})")
        with link.cursor().copy("copy catalog.products from stdin") as copy:
            for row in products:
                copy.write_row([row.get(name) for name in COLUMNS])
    return postgres


def tiny_live(postgres, redis_url, store):
    """The tiny fixture on real servers, with its months moved to the present."""
    present = dict(zip((LAST, THIS), months.window(months.current()), strict=True))
    with TINY["scans"].open() as file:
        for month, barcode, count in csv.reader(file):
            if month in present:
                store.zincrby(f"scans:m:{present[month]}", int(count), barcode)
    return TINY | {"catalog": load(postgres, tiny_products()), "scans": redis_url}


def messy(seed):
    """Repeated, null and empty tags, odd statuses, ties, barcode spellings, and totals that a 32-bit float rounds."""
    dice = random.Random(seed)
    ids = [f"en:i{number}" for number in range(9)]
    taxonomy = {
        key: {
            "name": {"en": f"I{place}", "fr": f"nom {place % 7}"},
            "parents": dice.sample(ids[:place], min(place, dice.randrange(3))),
        }
        for place, key in enumerate(ids)
    }
    taxonomy["en:i8"]["name"]["xx"] = "E8"
    # PostgreSQL counts in another way where a tag is over 2,000 bytes, so half of the worlds have one.
    long_tag = "en:" + "x" * (2100 if seed % 4 < 2 else 1990)
    tags = [
        *ids,
        "fr:nom-0",
        "fr:nom-3",
        "fr:nom-4",
        "de:e8",
        "e8",
        "en:Z",
        "en:a",
        "en:é",
        "en:E",
        "en:I3",
        "en:i1 ",
        "fr:Nom 0",
        "fr:???",
        'en:"q", {x}\\',
        "NULL",
        long_tag,
        "",
        None,
    ]
    keys = [str(dice.randrange(10**4, 10**13)) for _ in range(14)]
    spellings = sorted({"0" * dice.randrange(3) + dice.choice(keys[2:]) for _ in range(25)})
    products = [
        product(
            barcode,
            dice.choice([None, [], [None, ""]]) if dice.random() < 0.15 else dice.choices(tags, k=dice.randrange(1, 7)),
            dice.choice([None, 0, 1, 3, 100, 100, 200, 2**24 + 1]),
            status=dice.choice([None, None, "", "published", "published", "published", " WithHeld\t", "withheld?"]),
            countries_tags=dice.choice([None, ["en:france"], ["en:france"], ["en:spain", None], [None, "en:france"]]),
        )
        for barcode in dice.sample(spellings, len(spellings))
    ]
    scans = [
        (
            dice.choice(["2026-07", LAST, THIS]),
            "0" * dice.randrange(4) + dice.choice([*keys, "12x45"]),
            dice.choice([1, 1, 2, 30, 2**24 + 1, 0, 1.5]),
        )
        for _ in range(40)
    ]
    rules = [
        (condition, dice.choice(ids[2:]), dice.choice(["ok", "limit", "avoid"]), dice.choice(["family", "self"]))
        for condition in "aab"
    ]
    for row in products:
        # A printed list can be missing, and can hold a tag that is not stored.
        row["ingredients_original_tags"] = dice.choice([None, [None, ""], dice.choices(tags, k=6)])
        # Some catalogs store ancestors, as Open Food Facts does.
        if seed % 5 < 2 and row["ingredients_tags"]:
            for tag in row["ingredients_tags"]:
                row["ingredients_tags"] += taxonomy.get(tag, {}).get("parents", [])
    return World(products, scans, taxonomy, rules)


def lines(rows):
    """A world in which each `(seed, live)` is one unnamed tag on one product."""
    products = [product(1000 + place, [f"en:t{place:03}"], seed) for place, (seed, _) in enumerate(rows)]
    return World(products, [(THIS, 1000 + place, live) for place, (_, live) in enumerate(rows) if live])


def bakery():
    """Rye flour is not under rye, as in the real taxonomy, and malt has two parents."""

    def entry(*parents, **names):
        return {"name": names, "parents": [f"en:{parent}" for parent in parents]}

    taxonomy = {
        "en:rye": entry(en="rye", de="Roggen", fr="seigle"),
        "en:wheat": entry(en="wheat", de="Weizen", fr="blé"),
        "en:barley": entry(en="barley", it="orzo"),
        "en:flour": entry(en="flour", de="Mehl"),
        "en:wheat-flour": entry("flour", "wheat", en="wheat flour"),
        "en:rye-flour": entry("flour", en="rye flour"),
        "en:dark-flour": entry("rye-flour", en="dark flour"),
        "en:rice-flour": entry("flour", en="rice flour"),
        "en:buckwheat": entry(en="buckwheat", de="Buchweizen", fr="blé noir"),
        "en:flavouring": entry(en="flavouring"),
        "en:vanilla-flavouring": entry("flavouring", en="vanilla flavouring"),
        "en:barley-malt-flavouring": entry("flavouring", en="barley malt flavouring"),
        "en:salt": entry(en="salt"),
        "en:onion": entry(en="onion"),
    }
    labels = [
        ["en:wheat-flour", "en:mystery"],
        ["en:rye-flour", "en:salt"],
        ["en:rice-flour", "en:salt"],
        ["en:barley-malt-flavouring"],
        ["en:vanilla-flavouring", "en:flavouring"],
        ["en:onion", "en:salt"],
        ["en:salt"],
        ["de:roggenschrot", "en:salt"],
        [],
    ]
    products = [product(1001 + place, tags, 10, ingredients_text=", ".join(tags)) for place, tags in enumerate(labels)]
    scans = [(month, 1001 + place, 2**place) for place in range(10) for month in (LAST, THIS)]
    rules = [("gluten", f"en:{grain}", "avoid", "family") for grain in ("rye", "wheat", "barley")]
    return World(
        products,
        scans,
        taxonomy,
        [*rules, ("gluten", "en:salt", "ok", "self"), ("gluten", "en:onion", "limit", "self")],
    )
