"""Words whose right place is known, because Open Food Facts' contributors placed them in a later taxonomy."""

import csv
import random
import re
import string
import zlib
from dataclasses import dataclass
from pathlib import Path

from workbench.knowledge.taxonomy import Taxonomy

PLACEMENTS = "placed-after-2023.csv"
TAXONOMY_2023 = "ingredients-2023.full.json.gz"
TAXONOMY_2025 = "source-2025"
TAXONOMY_2026 = "ingredients-2026.json.gz"
LANGUAGES = ("en", "fr", "de", "es", "it", "nl")
ADDITIVE_PART = re.compile(r"\w+:e\d{3,4}[a-z]?-?[ivx]+")


@dataclass(frozen=True)
class Case:
    tag: str
    kind: str
    answers: frozenset[str]

    @property
    def held_out(self) -> bool:
        """By answer, so that one placement in six languages does not fall on both sides."""
        return zlib.crc32(min(self.answers).encode()) % 2 == 1

    @property
    def respelt_part(self) -> bool:
        """Versions write "e450iii" or "e450-iii", so a derived answer is E450 even where E450iii is an entry."""
        return bool(ADDITIVE_PART.fullmatch(self.tag))


def read_placements(path: Path) -> list[Case]:
    with path.open(encoding="utf-8", newline="") as file:
        return [
            Case(row["tag"], row["kind"], frozenset(row["right_answers"].split("|"))) for row in csv.DictReader(file)
        ]


def derive_placements(old: Taxonomy, new: Taxonomy) -> list[Case]:
    """Names that only the new taxonomy knows. The answer is their entry if the old one has it, else its parents."""

    def in_old(key: str) -> set[str]:
        if same := old.identify(key):
            return {same}
        return {found for parent in new.entries[key].parents for found in in_old(parent)}

    cases = []
    for tag, key in sorted(new.names.items()):
        if not old.identify(tag) and (answers := in_old(key)):
            kind = "name" if old.identify(key) else "child"
            cases.append(Case(tag, kind, frozenset(answers)))
    return cases


def make_slips(taxonomy: Taxonomy, count: int, seed: int) -> list[Case]:
    """Known names with a typo or a wrong language prefix: common on labels, but never entered in a taxonomy."""
    chance = random.Random(seed)
    tags = sorted(tag for tag in taxonomy.names if tag[:2] in LANGUAGES and tag[2] == ":" and len(tag) > 7)
    tags = [tag for tag in tags if not any(map(str.isdigit, tag))]
    cases = []
    for tag in chance.sample(tags, count):
        at, letter = chance.randrange(4, len(tag) - 1), chance.choice(string.ascii_lowercase)
        first, second = tag[at], tag[at + 1]
        dropped, swapped, inserted, replaced = second, second + first, letter + first + second, letter + second
        typo = tag[:at] + chance.choice([dropped, swapped, inserted, replaced]) + tag[at + 2 :]
        kind, slip = chance.choice([("typo", typo), ("typo", typo), ("prefix", chance.choice(LANGUAGES) + tag[2:])])
        if not taxonomy.identify(slip):
            cases.append(Case(slip, kind, frozenset({taxonomy.names[tag]})))
    return cases


def folder_of(data: Path) -> Path:
    if (data / "taxonomy").is_dir():
        return data / "taxonomy"
    return data
