"""The command line: arguments in, exit codes out."""

import contextlib
import gc
import io
import logging
import re
import signal
import sys

import click

from workbench import notices
from workbench.cli.messages import Notices
from workbench.errors import UsageError, WorkbenchError

_INTERRUPTED = 130
_OUT_OF_MEMORY = "The workbench ran out of memory. Close other programs, or raise this job's limit, and run it again."


def main(arguments: list[str] | None = None) -> None:
    # Start-up makes many lasting objects, and collecting among them at the usual pace is a tenth of a short command.
    gc.set_threshold(100_000)
    from workbench.cli.commands import app

    handler = Notices()
    notices.log.handlers, notices.log.propagate = [handler], False
    notices.log.setLevel(logging.INFO)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A letter that the terminal's encoding lacks is shown as its code.
            stream.reconfigure(errors="backslashreplace")
    if arguments is None:
        # As an exception, it cancels a running query and removes temporary files.
        signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
        # jsonschema would spend over a second importing this optional check of IRIs, which notebooks do not have.
        sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    try:
        with contextlib.closing(handler):
            sys.exit(app.main(arguments, "workbench", standalone_mode=False) or 0)
    except WorkbenchError as error:
        print("error:", "\n  ".join(error.lines), file=sys.stderr)
        sys.exit(2 if isinstance(error, UsageError) else 1)
    except click.ClickException as error:
        # click repeats a misplaced argument, which may be a URL with its password.
        error.message = notices.inert(re.sub(r"(?<=://)\S*@", "***@", error.message))  # type: ignore[misc]
        error.show()
        sys.exit(error.exit_code)
    except MemoryError:
        print(f"error: {_OUT_OF_MEMORY}", file=sys.stderr)
        sys.exit(1)
    except click.Abort:
        sys.exit(_INTERRUPTED)
    finally:
        # Spares the interpreter a last collection of everything as it exits.
        if arguments is None:
            gc.freeze()
