"""The SQL of docs/handover.md, run as it is written."""

import re

from psycopg import RawCursor

from tests import servers
from tests.worlds import ROOT

_BLOCKS = re.findall(r"(?ms)^```postgresql\n(.*?)^```", (ROOT / "docs/handover.md").read_text())
LOAD_ANSWERS, ANSWER, CHANGED, LOAD_VERDICTS, ANSWER_FROM_TAGS = _BLOCKS


def load(postgres, script):
    """A Windows client's encoding, which the files must not be read in."""
    servers.psql(postgres, f"\\encoding WIN1252\nset client_min_messages = warning;\n{script}")


def answers(database, query, barcodes, conditions):
    cursor = RawCursor(database)
    return {
        barcode: {name: cursor.execute(query, [barcode, name]).fetchone()[0] for name in conditions}
        for barcode in barcodes
    }
