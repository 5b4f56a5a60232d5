"""Starts JupyterLab on a copy of the notebooks: on loopback, behind a token."""

import os
import secrets
import shutil
from pathlib import Path

from workbench import bundled, notices
from workbench.desk import ticket
from workbench.desk.server import HOST, listening
from workbench.errors import WorkbenchError
from workbench.measurement import kernel_pipe
from workbench.settings import Settings

# Over TCP, any user of this computer could listen to a kernel.
_TRANSPORT = "ipc" if os.name == "posix" else "tcp"


def serve(settings: Settings, folder: Path, port: int, browser: bool) -> None:
    from jupyterlab.labapp import LabApp

    try:
        folder.mkdir(parents=True, exist_ok=True)
        for notebook in bundled.NOTEBOOKS.glob("*.ipynb"):
            if not (folder / notebook.name).exists():
                shutil.copyfile(notebook, folder / notebook.name)
    except OSError as error:
        raise WorkbenchError(
            f"Cannot copy the notebooks to {folder}: {error.strerror}.", command="Choose another --folder."
        ) from None
    with listening(port) as probe:
        port = probe.getsockname()[1]
    token = secrets.token_hex(24)
    os.environ.update(settings.environment() | {kernel_pipe.FOLDER_VARIABLE: str(Path.cwd()), "JUPYTER_TOKEN": token})
    notices.progress(f"Your notebooks are in {folder}; those that were there are kept. Press Ctrl-C to stop.")
    url = f"http://{HOST}:{port}/lab/tree/queues.ipynb?token={token}"
    print(f"JupyterLab is at {url}", flush=True)
    if browser:
        ticket.open_browser(url)
    options = [
        f"--ServerApp.ip={HOST}",
        f"--ServerApp.port={port}",
        "--ServerApp.port_retries=0",
        f"--ServerApp.root_dir={folder.resolve()}",
        "--ServerApp.allow_root=True",
        "--ServerApp.log_level=ERROR",
        f"--KernelManager.transport={_TRANSPORT}",
        "--LabApp.open_browser=False",
        "--LabApp.default_url=/lab/tree/queues.ipynb",
        # Each of these three would otherwise ask a third party.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with kernel_pipe.socket_folder() as scratch:
        os.environ["JUPYTER_RUNTIME_DIR"] = scratch
        LabApp.launch_instance(options)  # type: ignore[no-untyped-call]
