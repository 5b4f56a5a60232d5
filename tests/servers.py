"""Throwaway servers on loopback, for the tests and the benchmark. Run as a module, it prints the packages that lack."""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes.util import find_library
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import psycopg

_ROOT = Path(__file__).parent.parent
# Debian's name for the package, and a program of it.
_PACKAGES = {
    "postgresql": "initdb",
    "redis-server": "redis-server",
    "pgbouncer": "pgbouncer",
    "git": "git",
    "patch": "patch",
    "openssl": "openssl",
    "node-configurable-http-proxy": "configurable-http-proxy",
}


def find(program: str) -> str | None:
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    folders = [os.environ["PATH"], _ROOT / ".tools/servers/bin", *debian, "/usr/sbin"]
    return shutil.which(program, path=os.pathsep.join(map(str, folders)))


def _system_chromium() -> str | None:
    return find("chromium") or find("google-chrome")


def chromium() -> str | None:
    from playwright.sync_api import sync_playwright

    if found := _system_chromium():
        return found
    with sync_playwright() as playwright:
        own = playwright.chromium.executable_path
    return own if Path(own).exists() else None


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


def wait_for(ready: Callable[[], Any], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while True:
        try:
            ready().close()
            return
        except (OSError, psycopg.OperationalError):
            if time.monotonic() > deadline:
                raise
            time.sleep(0.05)


def until(holds: Callable[[], Any], seconds: float = 60) -> None:
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, "It never came to hold."
        time.sleep(0.02)


def _program(name: str) -> str:
    if found := find(name):
        return found
    raise RuntimeError(f"{name} is not installed. `make test` installs it.")


@contextmanager
def _home() -> Iterator[tuple[Path, dict[str, Any]]]:
    """A folder, and how to run a program in it: PostgreSQL and PgBouncer refuse to run as root."""
    with tempfile.TemporaryDirectory(prefix="workbench-server-") as folder:
        how: dict[str, Any] = {"cwd": folder, "stdout": subprocess.DEVNULL}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            os.chown(folder, nobody.pw_uid, nobody.pw_gid)
            how |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        yield Path(folder), how


@contextmanager
def _running(command: list[str], how: dict[str, Any], ready: Callable[[], Any], stop: int) -> Iterator[None]:
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, **how) as process:
        try:
            wait_for(ready)
            yield
        finally:
            process.send_signal(stop)


@contextmanager
def certificate() -> Iterator[tuple[Path, Path]]:
    """A self-signed one for `localhost`, and its key, where the servers' user can read them."""
    with _home() as (folder, how):
        request = ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes"]
        name = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"]
        files = ["-out", "server.crt", "-keyout", "server.key"]
        subprocess.run([_program("openssl"), *request, *name, *files], check=True, stderr=subprocess.DEVNULL, **how)
        (folder / "server.key").chmod(0o600)
        yield folder / "server.crt", folder / "server.key"


@contextmanager
def redis_server(*options: str) -> Iterator[str]:
    port = free_port()
    command = [_program("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", "", *options]
    with (
        _home() as (_, how),
        _running(command, how, lambda: socket.create_connection(("127.0.0.1", port)), signal.SIGKILL),
    ):
        yield f"redis://127.0.0.1:{port}"


@contextmanager
def postgres_server(*options: str, standby_of: str | None = None) -> Iterator[str]:
    """The role `admin` needs no password; every other role does."""
    port, initdb = free_port(), Path(_program("initdb")).resolve()
    url = f"postgresql://admin@127.0.0.1:{port}/postgres"
    with _home() as (folder, how):
        data = folder / "data"
        if standby_of:
            copy = [initdb.with_name("pg_basebackup"), "-d", standby_of, "-D", data, "-R", "-N", "-c", "fast"]
            subprocess.run(copy, check=True, **how)
        else:
            subprocess.run(
                [initdb, "-D", data, "-U", "admin", "-A", "trust", "-E", "UTF8", "--locale=C", "-N"], check=True, **how
            )
            rules = (
                "all admin 127.0.0.1/32 trust",
                "replication admin 127.0.0.1/32 trust",
                "all all 127.0.0.1/32 scram-sha-256",
            )
            (data / "pg_hba.conf").write_text("".join(f"host {rule}\n" for rule in rules))
        place = ["-D", str(data), "-p", str(port), "-h", "127.0.0.1", "-k", ""]
        command = [str(initdb.with_name("postgres")), *place, "-F", *options]
        with _running(command, how, lambda: psycopg.connect(url), signal.SIGINT):
            yield url


def psql(url: str, script: str) -> None:
    subprocess.run([_program("psql"), url, "-q", "-v", "ON_ERROR_STOP=1"], input=script.encode(), check=True)


@contextmanager
def pgbouncer(postgres: str) -> Iterator[str]:
    """In transaction mode with one server connection, so that a leaked setting would reach the next client."""
    port, behind = free_port(), psycopg.conninfo.conninfo_to_dict(postgres)["port"]
    url = f"postgresql://admin@127.0.0.1:{port}/postgres"
    with _home() as (folder, how):
        (folder / "bouncer.ini").write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={behind} user=admin\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
            "pool_mode = transaction\ndefault_pool_size = 1\n"
        )
        with _running([_program("pgbouncer"), "bouncer.ini"], how, lambda: psycopg.connect(url), signal.SIGKILL):
            yield url


@contextmanager
def workbench_server(command: str, *flags: str) -> Iterator[str]:
    """`workbench open` or `workbench lab`, as the address that it prints."""
    with workbench_process(command, *flags) as (url, _):
        yield url


@contextmanager
def workbench_process(command: str, *flags: str) -> Iterator[tuple[str, subprocess.Popen[str]]]:
    arguments = [sys.executable, "-m", "workbench", command, "--no-browser", *flags]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout is not None
            url = process.stdout.readline().split()[-1]
            wait_for(lambda: socket.create_connection(("127.0.0.1", urlsplit(url).port)))
            yield url, process
        finally:
            process.terminate()
            try:
                process.wait(60)
            finally:
                process.kill()


def lacking() -> list[str]:
    packages = [package for package, program in _PACKAGES.items() if not find(program)]
    if sys.platform == "linux" and not find_library("atomic"):
        # Playwright cannot start without it, so we cannot ask for its own browser.
        return [*packages, "libatomic1", *([] if _system_chromium() else ["chromium"])]
    return packages if chromium() else [*packages, "chromium"]


if __name__ == "__main__":
    sys.stdout.write(" ".join(lacking()))
