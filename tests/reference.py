"""The meanings in docs/ranking.md as plain Python, sharing no code with the package."""

import re
from collections import Counter, defaultdict
from fractions import Fraction

from tests.worlds import LAST, THIS

BUCKETS = [
    "invalid",
    "over_cap",
    "absent",
    "withheld",
    "other_country",
    "no_ingredients",
    "unnamed",
    "unscored",
    "answerable",
]


def tag_form(tag):
    """For the letters that the made-up catalogs have."""
    language, colon, name = tag.partition(":")
    words = re.findall("[a-z0-9]+", name.lower().replace("é", "e"))
    return f"{language}:{'-'.join(words)}" if colon and words else tag


def once_each(tags):
    return {tag_form(tag) for tag in tags or [] if tag}


class Reference:
    def __init__(self, world, drop_implied=None, country=None, condition=None, scan_cap=200_000):
        self.world, self.drop_implied, self.country, self.condition = world, drop_implied, country, condition
        self.rows = {row["barcode"]: row for row in world.products}
        self.drops_ancestors = drop_implied or (drop_implied is None and self.stores_ancestors())
        self.buckets = dict.fromkeys(BUCKETS, 0)
        counts, totals = Counter(), Counter()
        for month, barcode, count in world.scans:
            if month in (LAST, THIS) and count > 0 and count == int(count):
                if re.fullmatch("[0-9]{4,24}", str(barcode)):
                    counts[str(barcode)] += count
                    totals[str(barcode).lstrip("0")] += count
                else:
                    self.buckets["invalid"] += count
        kept = sorted(totals, key=lambda key: (-totals[key], key))[:scan_cap]
        self.live = Counter()
        for barcode, count in counts.items():
            alike = sorted(code for code in self.rows if code.lstrip("0") == barcode.lstrip("0"))
            if barcode.lstrip("0") not in kept:
                self.buckets["over_cap"] += count
            elif not alike:
                self.buckets["absent"] += count
            else:
                row = self.rows[barcode if barcode in alike else alike[0]]
                self.live[row["barcode"]] += count
                self.buckets[self.bucket(row)] += count

    def ancestors(self, key):
        parents = self.world.taxonomy.get(key, {}).get("parents", [])
        return {*parents, *(above for parent in parents for above in self.ancestors(parent))}

    def stores_ancestors(self):
        beside_a_parent = [
            bool(set(parents) & set(row["ingredients_tags"]))
            for row in self.rows.values()
            if len(row["ingredients_tags"] or []) > 1
            for tag in set(row["ingredients_tags"])
            if (parents := self.world.taxonomy.get(tag, {}).get("parents"))
        ]
        return len(beside_a_parent) >= 3 and sum(beside_a_parent) > 0.7 * len(beside_a_parent)

    def tags(self, row):
        stored, printed = once_each(row["ingredients_tags"]), once_each(row.get("ingredients_original_tags"))
        if printed and self.drop_implied is not False:
            return printed
        if self.drops_ancestors:
            return stored - {above for tag in stored for above in self.ancestors(tag)}
        return stored

    def name(self, tag):
        if tag in self.world.taxonomy:
            return tag
        for wanted in (tag, re.sub("^[a-z]{2}:", "xx:", tag)):
            owners = [
                key
                for key, entry in self.world.taxonomy.items()
                if any(
                    f"{language}:{name.lower().replace(' ', '-')}" == wanted
                    for language, name in entry.get("name", {}).items()
                )
            ]
            if len(owners) == 1:
                return owners[0]
        return None

    def gap(self, tag):
        key = self.name(tag)
        if key is None:
            return "unnamed", tag
        scored = any(
            self.condition in (None, condition)
            and (holder == key or (scope == "family" and holder in self.ancestors(key)))
            for condition, holder, _, scope in self.world.rules
        )
        return None if scored else ("unscored", key)

    def bucket(self, row):
        if (row.get("status") or "").strip().lower() == "withheld":
            return "withheld"
        if self.country and self.country not in (row.get("countries_tags") or []):
            return "other_country"
        if not self.tags(row):
            return "no_ingredients"
        return min((queue for queue, _ in self.gaps(row)), default="answerable")

    def gaps(self, row):
        return set(filter(None, map(self.gap, self.tags(row))))

    def served(self):
        return [row for row in self.rows.values() if self.bucket(row) not in ("withheld", "other_country")]

    def demand(self, row, weight):
        return (row["unique_scans_n"] or 0) + Fraction(str(weight)) * self.live[row["barcode"]]

    def queue(self, name, weight):
        totals = defaultdict(Counter)
        for row in self.served():
            for tag in self.tags(row):
                queue, key = ("all", tag) if name == "all" else self.gap(tag) or (None, None)
                if queue == name:
                    totals[key].update(
                        products=1,
                        seed=row["unique_scans_n"] or 0,
                        live=self.live[row["barcode"]],
                        score=self.demand(row, weight),
                    )
        order = sorted(totals, key=lambda tag: (-totals[tag]["score"], -totals[tag]["products"], tag.encode()))
        return [
            (rank, tag, totals[tag]["products"], totals[tag]["seed"], totals[tag]["live"], float(totals[tag]["score"]))
            for rank, tag in enumerate(order, 1)
        ]

    def only_gap(self, queue, tag, weight):
        return float(sum(self.demand(row, weight) for row in self.served() if self.gaps(row) == {(queue, tag)}))

    def shelf(self, weight, queue=None):
        """Each product's gaps in scope, with its demand."""
        return [
            ({tag for own, tag in self.gaps(row) if queue in (None, own)}, float(self.demand(row, weight)))
            for row in self.served()
        ]
