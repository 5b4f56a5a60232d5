"""Opens the sources that the settings name. Each driver is imported only when it is used, to keep start-up short."""

import re
from pathlib import Path

from workbench import notices
from workbench.errors import UsageError, WorkbenchError
from workbench.settings import Settings, is_url
from workbench.sources import scans_file
from workbench.sources.catalog import Catalog
from workbench.sources.scans import Scans, outage


def catalog(settings: Settings) -> Catalog:
    if settings.catalog is None:
        raise UsageError("No catalog was given.", command="Add --catalog, or give no source at all to see the demo.")
    if not is_url(settings.catalog):
        from workbench.sources.replay import FileCatalog

        return FileCatalog(Path(settings.catalog), settings)
    if re.match(r"(?!postgres)[\w+]+://", settings.catalog):
        raise UsageError(
            "The catalog must be a file or a postgresql:// URL.",
            command="Download any other URL first, and give --catalog the file.",
        )
    from workbench.sources.postgres import PostgresCatalog

    return PostgresCatalog(settings.catalog, settings)


def scans(settings: Settings) -> Scans:
    if settings.scans is None:
        found = Scans("none", "no scans were given")
    elif is_url(settings.scans):
        from workbench.sources.counter import ScanCounter

        found = ScanCounter(settings.scans, timeout=settings.scans_timeout).read(settings.month, cap=settings.scan_cap)
    else:
        found = scans_file.read(Path(settings.scans), settings.encoding, settings.month, settings.scan_cap)
    if found.status != "ok" and settings.require_scans:
        raise WorkbenchError(f"Live counts are required, but {found.reason}.")
    if found.status == "unavailable":
        notices.warn(outage(found))
    if found.over_cap:
        notices.warn(
            f"The cap of {settings.scan_cap:,} barcodes left out {found.over_cap:,} lookups.",
            command="Raise it with --scan-cap.",
        )
    if found.invalid:
        notices.warn(f"Lookups that are not of a barcode (4 to 24 digits) were left out: {found.invalid:,}.")
    if found.rejected:
        notices.warn(f"Entries whose count is not a positive whole number were left out: {found.rejected:,}.")
    return found
