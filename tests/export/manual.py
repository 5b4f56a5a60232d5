"""The commands and the SQL of docs/handover.md, run as they are written."""

import os
import re
import subprocess
from pathlib import Path

from psycopg import RawCursor
from psycopg.conninfo import conninfo_to_dict

from tests import servers
from tests.worlds import ROOT

_PAGE = (ROOT / "docs/handover.md").read_text()
[LOAD] = re.findall(r"(?ms)^```bash\n(.*?)^```", _PAGE)
LOOKUP, GRANT, LOADS = re.findall(r"(?ms)^```postgresql\n(.*?)^```", _PAGE)


def start_load(url, command=LOAD):
    """With no flag of our own, and in a client's encoding that the files must not be read in."""
    server = conninfo_to_dict(url)
    variables = {
        "PATH": f"{Path(servers.find('psql')).parent}{os.pathsep}{os.environ['PATH']}",
        "PGHOST": server["host"],
        "PGPORT": server["port"],
        "PGUSER": server["user"],
        "PGDATABASE": server["dbname"],
        "PGCLIENTENCODING": "LATIN1",
        "PSQLRC": os.devnull,
    }
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True, "errors": "replace"}
    return subprocess.Popen(command, shell=True, env=variables, stdin=subprocess.DEVNULL, **output)


def try_load(url, command=LOAD):
    """The exit code, and what was printed."""
    with start_load(url, command) as psql:
        printed, _ = psql.communicate()
    return psql.returncode, printed


def load(url):
    code, printed = try_load(url)
    assert code == 0, printed
    return printed


def lookup(database, barcode):
    return RawCursor(database).execute(LOOKUP, [barcode]).fetchone()[0]


def answers(database, barcodes, condition):
    return [lookup(database, barcode)["answers"][condition]["answer"] for barcode in barcodes]


def as_looked_up(product):
    """What the lookup must give for a result of `workbench.product`."""
    found = {condition: {"answer": answer, "causes": []} for condition, answer in product.answers.items()}
    for cause in product.causes:
        given = {key: value for key, value in vars(cause).items() if value is not None}
        found[given.pop("condition")]["causes"].append(given)
    return found
