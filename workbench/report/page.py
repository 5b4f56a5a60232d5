"""The report: the notebooks run on one measurement, and one page about it that works offline."""

import os
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from workbench import bundled, notices
from workbench.analysis.defaults import BUDGET, TOP
from workbench.errors import WorkbenchError
from workbench.files import text
from workbench.measurement import kernel_pipe
from workbench.measurement.naming import TAG_QUEUES
from workbench.measurement.value import Measurement
from workbench.report import executed, parameters
from workbench.settings import checked_count, checked_weight


def report(
    measurement: Measurement,
    out: str | Path = "report",
    queue: str | None = None,
    top: int = TOP,
    budget: int = BUDGET,
    *,
    against: float | None = None,
    history: str | Path | None = None,
    notebooks: str | Path | None = None,
    families: bool = True,
) -> list[Path]:
    """Write the executed notebooks and report.html into a folder, and return their paths. It needs the shelf."""
    from workbench.report import runner

    out, top, budget = Path(out), checked_count("top", top, 1), checked_count("budget", budget)
    if against is not None:
        against = checked_weight(against)
    # Whatever would be refused is refused before any kernel starts.
    measurement.shelf.stocked()
    if queue:
        measurement.queue(queue, limit=0)
    measurement = measurement.for_saving()
    ours, theirs = _bundled(measurement, queue), _team(notebooks)
    for name in ours | theirs:
        executed.check(out / name)

    given = parameters.of(measurement)
    given |= {"queue": queue, "top": top, "budget": budget, "against": against, "families": families}
    done: dict[str, dict[str, Any]] = {}
    with (
        kernel_pipe.offering(measurement.settings) as offer,
        runner.kernel(offer.environment) as kernel,
        ThreadPoolExecutor(1) as aside,
    ):
        # Imported only now, while the kernel starts.
        from workbench.report import contents, findings, history as kept, team

        history_file = Path(history) if history else None
        if history_file:
            # A file that cannot be continued is refused before any notebook runs.
            kept.read(history_file, measurement)
        found = findings.Findings(measurement, queue, top, budget, against, history_file, families)
        # These read labels and search for suspects. They come first, so that no kernel has to do either again.
        notices.progress("Judging the shelf")
        _ = found.checks
        offer.fill(measurement)
        planning = aside.submit(lambda: found.plan)
        drawn = aside.submit(contents.of, found)
        for step, (name, source) in enumerate((ours | theirs).items(), 1):
            notices.progress(f"Running {name} ({step} of {len(ours) + len(theirs)})")
            if name == "plan.ipynb":
                # The kernel is then handed the plan, and does not make it again.
                planning.result()
            if name in ours:
                done[name] = kernel.run(source, given)
            else:
                # A team's notebook may change its kernel in any way, so each gets its own.
                with runner.kernel(_importing_from(source.parent, offer.environment)) as own:
                    done[name] = own.run(source, given)
        team_sections = [team.section(theirs[name].stem, number, done[name]) for number, name in enumerate(theirs, 1)]
        page = contents.page(measurement, drawn.result(), team_sections)
    # Nothing of an earlier report is replaced until every notebook has run.
    written = [executed.write(out / name, notebook) for name, notebook in done.items()]
    if history_file:
        written.append(kept.add(history_file, measurement, found.today))
    return [*written, text.write(out / "report.html", page)]


def _bundled(measurement: Measurement, queue: str | None) -> dict[str, Path]:
    names = ["queues.ipynb"]
    if queue is None or queue in TAG_QUEUES:
        names.append("weight.ipynb")
    names.append("plan.ipynb")
    if measurement.conditions:
        names.append("answers.ipynb")
    if measurement.settings.taxonomy:
        names.append("review.ipynb")
    return {name: bundled.NOTEBOOKS / name for name in names}


def _team(folder: str | Path | None) -> dict[str, Path]:
    """By the name under which each is written, which is never that of one of ours."""
    if not folder:
        return {}
    if not Path(folder).is_dir():
        raise WorkbenchError(f"{folder} is not a folder. Check --notebooks.")
    found = {}
    for path in text.expand([folder], (".ipynb",)):
        is_taken = (bundled.NOTEBOOKS / path.name).exists()
        found[f"team-{path.name}" if is_taken else path.name] = path
    return found


def _importing_from(folder: Path, environment: Mapping[str, str]) -> dict[str, str]:
    paths = [str(folder.resolve()), environment.get("PYTHONPATH")]
    return {**environment, "PYTHONPATH": os.pathsep.join(filter(None, paths))}
