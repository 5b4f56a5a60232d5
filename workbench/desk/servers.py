"""Serves the desk with Voilà, and the notebooks with JupyterLab: on loopback, behind a token."""

import os
import re
import secrets
import shutil
import socket
import tempfile
import threading
import webbrowser
from pathlib import Path
from typing import Any

from workbench import bundled, notices
from workbench.errors import WorkbenchError
from workbench.measurement import handover
from workbench.measurement.value import Measurement
from workbench.settings import Settings

_HOST = "127.0.0.1"
# Over TCP, any user of this computer could listen to a kernel.
_TRANSPORT = "ipc" if os.name == "posix" else "tcp"
_REMOTE = re.compile(r'<link [^>]*href="https://[^>]*>')
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' blob: data:; frame-ancestors 'self'"
# A tab that crashed cannot end its kernel, which holds a whole measurement.
_IDLE_SECONDS = 600


def desk(measurement: Measurement, port: int, browser: bool) -> None:
    from jupyter_core.utils import run_sync
    from traitlets.config import Config
    from voila.app import Voila

    measurement.need_taxonomy()
    port, token = _free(port), secrets.token_hex(24)
    with tempfile.TemporaryDirectory(prefix="workbench-") as scratch, handover.offering(measurement) as environment:

        class Server(Voila):  # type: ignore[misc]
            template_paths: list[str]

            def setup_template_dirs(self) -> None:
                super().setup_template_dirs()
                self.template_paths = [
                    _local_templates(self.template_paths, Path(scratch, "templates")),
                    *self.template_paths,
                ]

            def launch_browser(self) -> None:
                _announce(f"http://{_HOST}:{port}/?token={token}", Path(scratch), browser)

            def stop(self) -> None:
                # Voilà's own fails before it reaches the kernels.
                run_sync(self.kernel_manager.shutdown_all)()

        options: dict[str, Any] = {
            "Voila": {
                "ip": _HOST,
                "port": port,
                "port_retries": 0,
                "token": token,
                "open_browser": True,
                "log_level": "ERROR",
                "connection_dir_root": scratch,
                "tornado_settings": {
                    "headers": {"Content-Security-Policy": _POLICY},
                    "allow_remote_access": False,
                    "ws_ping_timeout": 30_000,
                },
            },
            "VoilaConfiguration": {
                "allow_template_override": "NO",
                "show_tracebacks": True,
                "prelaunch_hook": _set_xsrf_cookie,
            },
            "MappingKernelManager": {"cull_idle_timeout": _IDLE_SECONDS},
            "KernelManager": {"transport": _TRANSPORT},
        }
        os.environ.update(environment)
        # A copy, so that neither the kernel's folder nor the served folder is the installed package.
        served = Path(scratch, "served")
        served.mkdir()
        server = Server(config=Config(options))
        server.initialize([str(shutil.copy(bundled.NOTEBOOKS / "desk.ipynb", served))])
        server.start()


def lab(settings: Settings, folder: Path, port: int, browser: bool) -> None:
    from jupyterlab.labapp import LabApp

    try:
        folder.mkdir(parents=True, exist_ok=True)
        for notebook in bundled.NOTEBOOKS.glob("*.ipynb"):
            if not (folder / notebook.name).exists():
                shutil.copyfile(notebook, folder / notebook.name)
    except OSError as error:
        raise WorkbenchError(
            f"Cannot copy the notebooks to {folder}: {error.strerror}. Choose another --folder."
        ) from None
    port, token = _free(port), secrets.token_hex(24)
    os.environ.update(settings.environment() | {handover.FOLDER_VARIABLE: str(Path.cwd()), "JUPYTER_TOKEN": token})
    notices.progress(f"Your notebooks are in {folder}; those that were there are kept. Press Ctrl-C to stop.")
    print(f"JupyterLab is at http://{_HOST}:{port}/lab/tree/queues.ipynb?token={token}", flush=True)
    options = [
        f"--ServerApp.ip={_HOST}",
        f"--ServerApp.port={port}",
        "--ServerApp.port_retries=0",
        f"--ServerApp.root_dir={folder.resolve()}",
        "--ServerApp.allow_root=True",
        "--ServerApp.log_level=ERROR",
        f"--KernelManager.transport={_TRANSPORT}",
        f"--LabApp.open_browser={browser}",
        "--LabApp.default_url=/lab/tree/queues.ipynb",
        # Each of these three would otherwise ask a third party.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    # A socket's path must be short, which one under the home folder may not be.
    with tempfile.TemporaryDirectory(prefix="workbench-") as scratch:
        os.environ["JUPYTER_RUNTIME_DIR"] = scratch
        LabApp.launch_instance(options)  # type: ignore[no-untyped-call]


def _set_xsrf_cookie(request: Any, **_: Any) -> None:
    """A closing tab ends its kernel with this cookie, which Voilà does not set. Reading the token sets it."""
    _ = request.xsrf_token


def _free(port: int) -> int:
    try:
        with socket.create_server((_HOST, port)) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        raise WorkbenchError(f"Cannot listen on port {port}: {error.strerror}. Choose another --port.") from None


def _local_templates(folders: list[str], into: Path) -> str:
    """Copies of the templates that ask a CDN for icons or diagrams, without those lines."""
    into.mkdir()
    for folder in reversed(folders):
        for name in ("index.html.j2", "page.html"):
            if (original := Path(folder, name)).is_file():
                source = _REMOTE.sub("", original.read_text(encoding="utf-8"))
                blank = "\n{% block html_head_js_mermaidjs %}{% endblock %}" if name.endswith(".j2") else ""
                (into / name).write_text(source + blank, encoding="utf-8")
    return str(into)


def _announce(url: str, private: Path, browser: bool) -> None:
    print(f"The desk is at {url}", flush=True)
    notices.progress("Press Ctrl-C to stop. Every decision is saved as it is made.")
    if browser:
        # Through a private file, since other users can read a command line.
        (private / "open.html").write_text(f'<meta http-equiv="refresh" content="0;url={url}">', encoding="utf-8")
        threading.Thread(target=webbrowser.open, args=[(private / "open.html").as_uri()], daemon=True).start()
