"""Runs one bundled notebook through papermill, on this environment's own Python."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager

from workbench import bundled
from workbench.errors import WorkbenchError


def run(name: str, out: Path, parameters: Mapping[str, Any], environment: Mapping[str, str]) -> list[dict[str, Any]]:
    """Writes the executed notebook to `out`, and returns the data of each of its outputs."""

    class OwnKernel(AsyncKernelManager):
        def __init__(self, **options: Any) -> None:
            # With no folders to search, "python3" is this Python, whatever kernels the user has installed.
            super().__init__(**options, kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
            if os.name == "posix":
                self.transport, self.ip = "ipc", str(out.parent / "kernel")

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            await super().start_kernel(**options | {"env": {**os.environ, **environment}})

    source = str(bundled.NOTEBOOKS / name)
    accepted = papermill.inspect_notebook(source)
    try:
        notebook = papermill.execute_notebook(
            source,
            str(out),
            {key: value for key, value in parameters.items() if key in accepted},
            progress_bar=False,
            request_save_on_cell_execute=False,
            kernel_manager_class=OwnKernel,
            extra_arguments=["--HistoryManager.enabled=False"],
        )
    except papermill.PapermillExecutionError as error:
        raise WorkbenchError(f"{name} stopped with {error.ename}: {error.evalue}") from None
    except RuntimeError as error:
        raise WorkbenchError(f"The kernel that ran {name} ended: {error}. Check the free memory.") from None
    return [output["data"] for cell in notebook.cells for output in cell.get("outputs", ()) if "data" in output]
