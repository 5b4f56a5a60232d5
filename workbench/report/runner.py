"""Runs notebooks through papermill, on this environment's own Python."""

import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from workbench.errors import WorkbenchError
from workbench.measurement import kernel_pipe

_START_SECONDS = 120
# The kernel imports while this process does. Modules last, so the garbage collector need never look at them.
_WARM_UP = "import gc; gc.disable(); import workbench.show; gc.freeze(); gc.enable()"


class Kernel:
    """Starting one and importing the workbench in it is most of a notebook's time, so it can run several."""

    def __init__(self, manager: KernelManager) -> None:
        self._manager, self._used = manager, False

    def run(self, source: Path, parameters: Mapping[str, Any]) -> dict[str, Any]:
        import nbformat
        import papermill
        from nbclient.exceptions import DeadKernelError

        if self._used:
            self._forget()
        self._used = True
        # It would warn of each setting that the notebook does not declare, though `show.measure` reads them all.
        logging.getLogger("papermill").setLevel(logging.ERROR)
        try:
            notebook: dict[str, Any] = papermill.execute_notebook(
                str(source),
                None,
                dict(parameters),
                kernel_name="python3",
                language="python",
                progress_bar=False,
                km=self._manager,
            )
        except papermill.PapermillExecutionError as error:
            raise WorkbenchError(f"{source.name} stopped with {error.ename}: {error.evalue}") from None
        except (RuntimeError, DeadKernelError) as error:
            raise WorkbenchError(f"The kernel that ran {source.name} ended: {error}. Check the free memory.") from None
        except (ValueError, AttributeError, nbformat.ValidationError) as error:
            raise WorkbenchError(f"{source} is not a readable notebook ({str(error)[:80]}). Save it again.") from None
        return notebook

    def _forget(self) -> None:
        client = self._manager.blocking_client()
        client.start_channels(iopub=False, stdin=False, hb=False, control=False)
        try:
            client.execute("get_ipython().reset()", silent=True, reply=True, timeout=_START_SECONDS)
        finally:
            client.stop_channels()


@contextmanager
def kernel(environment: Mapping[str, str]) -> Iterator[Kernel]:
    # With no folders to search, "python3" is this Python, whatever kernels the user has installed.
    manager = KernelManager(
        kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),
        client_class="jupyter_client.asynchronous.AsyncKernelClient",
    )
    with kernel_pipe.socket_folder() as folder:
        manager.connection_file = f"{folder}/kernel.json"
        if os.name == "posix":
            manager.transport, manager.ip = "ipc", f"{folder}/kernel"
        # It keeps no history of cells.
        arguments = ["--HistoryManager.enabled=False", f"--IPKernelApp.exec_lines={_WARM_UP}"]
        manager.start_kernel(env=dict(environment), extra_arguments=arguments)
        try:
            yield Kernel(manager)
        finally:
            manager.shutdown_kernel(now=True)
