"""Pins a release: `python -m tests.release.record FOLDER`, run at its commit, saves its surface and what it stores."""

import contextlib
import dataclasses
import json
import shutil
import sys
import tempfile
from pathlib import Path

import workbench
from tests import servers
from tests.release import surface
from tests.worlds import FIXTURE
from workbench import Decision, bundled

NAMING_THE_SOURCES = "".join(f'{name} = "{file}"\n' for name, file in surface.SOURCES.items())


def lay_out_sources():
    for file in surface.SOURCES.values():
        shutil.copy(FIXTURE / file, file)


def store(folder):
    """A log with every kind of line, and what follows from it."""
    settings = surface.SOURCES | {"decisions": folder / "decisions.jsonl", "curator": "example"}
    for decision in [
        Decision.alias("en:sugr", "en:salt"),
        Decision.alias("en:sugr", "en:sugar", variants=("en:suger",), note='a "typo", déjà vu'),
        Decision.add("en:aquafaba", "en:oat", "en:salt", variants=("fr:aquafaba",)),
        Decision.ignore("en:see-pack"),
        Decision.defer("en:e330", "2999-01-01"),
        Decision.give_verdict("en:oat", "limit", "coeliac", source="illustrative, model-labelled"),
        Decision.give_verdict("en:butter", "avoid", "lactose", scope="self"),
        Decision.give_verdict("en:wheat", "ok", "coeliac"),
    ]:
        workbench.decide(decision, **settings)
    workbench.undo(**settings)
    (folder / "decisions.jsonl.lock").unlink(missing_ok=True)
    workbench.export(folder / "export", **settings)
    workbench.snapshot(folder / "snapshot.parquet", **settings)
    shutil.copytree(bundled.NOTEBOOKS, folder / "notebooks")
    return [dataclasses.asdict(each) for each in workbench.decisions(**settings)]


def main(folder):
    folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        lay_out_sources()
        found = {
            "signatures": surface.signatures(),
            "commands": surface.commands(),
            "results": surface.results(),
            "notebooks": surface.notebook_parameters(bundled.NOTEBOOKS),
            "decisions": store(folder),
        }
        Path("workbench.toml").write_text(NAMING_THE_SOURCES + 'curator = "example"\n')
        found["printed"] = surface.printed(surface.run_apart, servers.free_port())
    parts = (
        ",\n".join(f"{json.dumps(key)}: {json.dumps(value)}" for key, value in part.items()).join(("{\n", "\n}"))
        if isinstance(part, dict)
        else json.dumps(part)
        for part in found.values()
    )
    # A line for each item, so that a reader can find one.
    (folder / "surface.json").write_text(",\n".join(map('"{}": {}'.format, found, parts)).join(("{\n", "\n}\n")))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
