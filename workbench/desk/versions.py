"""A version names a state that a page has shown. It says enough to make that state again, even after a restart."""

import hashlib
import secrets

from workbench.log.ledger import Ledger


def new(ledger: Ledger) -> str:
    """Its last part is random, since the lookups can change while the files and the log do not."""
    last = ledger.history.last
    return " ".join([_files(ledger), str(len(ledger.history.records)), last.id if last else "", secrets.token_hex(4)])


def ledger_at(version: str, now: Ledger) -> Ledger | None:
    """None if the files have changed since, or if the log has done more than grow at its end."""
    try:
        files, count, last_id, _ = str(version).split(" ")
    except ValueError:
        return None
    records = now.history.records
    earlier = []
    if last_id in records:
        earlier = [each for each in records.values() if each.order <= records[last_id].order]
    if files != _files(now) or count != str(len(earlier)):
        return None
    if len(earlier) == len(records):
        return now
    return Ledger.replayed(now.files, now.store, earlier)


def _files(ledger: Ledger) -> str:
    return hashlib.sha256(repr(ledger.files.sources).encode()).hexdigest()[:12]
