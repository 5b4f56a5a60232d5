"""The report: the notebooks run on one measurement, and one page about it that works offline."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from workbench import bundled, notices
from workbench.analysis.defaults import BUDGET, TOP
from workbench.errors import WorkbenchError
from workbench.files import text
from workbench.measurement import kernel_pipe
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
) -> list[Path]:
    """Write the executed notebooks and report.html into a folder, and return their paths. It needs the shelf."""
    from workbench.report import runner

    out, against = Path(out), None if against is None else checked_weight(against)
    top, budget = checked_count("top", top, 1), checked_count("budget", budget)
    measurement.shelf.stocked()
    for name in [queue] if queue else ():
        measurement.queue(name, limit=0)  # Refuses an unknown queue before any kernel starts.
    given = parameters.of(measurement) | {"queue": queue, "top": top, "budget": budget, "against": against}
    wanted = {
        "queues": True,
        "weight": queue != "products",
        "plan": True,
        "review": bool(measurement.settings.taxonomy),
    }
    ours = {f"{name}.ipynb": bundled.NOTEBOOKS / f"{name}.ipynb" for name in wanted if wanted[name]}
    theirs = {f"team-{path.name}" if path.stem in wanted else path.name: path for path in _team(notebooks)}
    for name in (*ours, *theirs):
        executed.check(out / name)

    done: dict[str, dict[str, Any]] = {}
    with (
        kernel_pipe.offering(measurement) as environment,
        runner.kernel(environment) as kernel,
        ThreadPoolExecutor(1) as aside,
    ):
        from workbench.report import contents, history as trend, team

        totals, periods = trend.with_today(Path(history), measurement) if history else ("", [])
        drawn = aside.submit(contents.sections, measurement, queue, top, budget, against, periods)
        for step, (name, source) in enumerate((ours | theirs).items(), 1):
            notices.progress(f"Running {name} ({step} of {len(ours) + len(theirs)})")
            if name in ours:
                done[name] = kernel.run(source, given)
                continue
            # A team's notebook may change its kernel in any way, and may import what lies beside it.
            paths = os.pathsep.join(filter(None, [str(source.parent.resolve()), environment.get("PYTHONPATH")]))
            with runner.kernel(environment | {"PYTHONPATH": paths}) as own:
                done[name] = own.run(source, given)
        opening, sections, slider = drawn.result()
    sections += [
        team.section(source.stem, number, done[name]) for number, (name, source) in enumerate(theirs.items(), 1)
    ]
    # Nothing of an earlier report is replaced until every notebook has run.
    written = [executed.write(out / name, notebook) for name, notebook in done.items()]
    written += [text.write(Path(history), totals)] if history else []
    return [*written, text.write(out / "report.html", contents.page(measurement, opening, sections, slider))]


def _team(folder: str | Path | None) -> Sequence[Path]:
    if folder and not Path(folder).is_dir():
        raise WorkbenchError(f"{folder} is not a folder. Check --notebooks.")
    return text.expand([folder], (".ipynb",)) if folder else ()
