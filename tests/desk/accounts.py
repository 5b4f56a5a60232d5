"""Unix accounts for the hub's test, and a copy of the workbench that they can run. Only root can make these."""

import contextlib
import os
import secrets
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

from tests import servers
from tests.worlds import ROOT


def _run(program, *arguments):
    return subprocess.run([servers.find(program), *map(str, arguments)], capture_output=True, text=True, check=False)


@contextlib.contextmanager
def team(folder):
    """The names of a new group and its two members, who have no password. All three are removed afterwards."""
    group = f"wbtest{secrets.token_hex(3)}"
    members = [f"{group}curator", f"{group}dietitian"]
    with contextlib.ExitStack() as undo:
        made = _run("groupadd", group)
        assert made.returncode == 0, made.stderr
        undo.callback(_run, "groupdel", group)
        for name in members:
            made = _run("useradd", "--create-home", "--home-dir", folder / name, "--groups", group, name)
            assert made.returncode == 0, made.stderr
            # It refuses while one of the account's servers is still stopping.
            undo.callback(servers.until, lambda name=name: _run("userdel", name).returncode == 0)
        yield group, members


def _link_or_copy(source, target):
    try:
        os.link(os.path.realpath(source), target)
    except OSError:
        shutil.copy2(source, target)


def _mirror(source, target, *skipped):
    ignore = shutil.ignore_patterns(*skipped)
    shutil.copytree(source, target, ignore=ignore, copy_function=_link_or_copy, ignore_dangling_symlinks=True)


def installed_in(folder):
    """Python and the workbench, as the interpreter and its variables. Root's own may lie in a private folder."""
    library = Path(sysconfig.get_path("stdlib"))
    python = folder / "bin/python"
    python.parent.mkdir(parents=True)
    shutil.copy2(os.path.realpath(sys.executable), python)
    _mirror(library, folder / "lib" / library.name, "site-packages", "test")
    for shared in library.parent.glob("*.so*"):
        if shared.is_file():
            _link_or_copy(shared, folder / "lib" / shared.name)
    _mirror(sysconfig.get_path("purelib"), folder / "packages", "playwright", "mypy")
    for name in ("etc/jupyter", "share/jupyter"):
        _mirror(Path(sys.prefix, name), folder / name)
    for name in ("workbench", "sql", "notebooks", "data"):
        _mirror(ROOT / name, folder / "project" / name)
    paths = os.pathsep.join([str(folder / "project"), str(folder / "packages")])
    return python, {"PYTHONPATH": paths, "LD_LIBRARY_PATH": str(folder / "lib")}
