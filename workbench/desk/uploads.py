"""A sheet that a curator has chosen. The desk holds it, since the browser must store nothing that may have counts."""

import os
import tempfile
from dataclasses import dataclass
from pathlib import Path

from workbench.errors import WorkbenchError
from workbench.measurement.value import Measurement
from workbench.sheets import filled


@dataclass(frozen=True)
class Upload:
    name: str
    content: bytes
    # When the file was last saved, in seconds. Its author cannot have seen a decision that is newer.
    modified: float

    def sheet(self, measurement: Measurement) -> filled.Sheet:
        with tempfile.TemporaryDirectory(prefix="workbench-") as folder:
            path = Path(folder, Path(self.name).name)
            path.write_bytes(self.content)
            os.utime(path, (self.modified, self.modified))
            try:
                return filled.read(path, measurement.settings.encoding, measurement.conditions)
            except WorkbenchError as error:
                raise WorkbenchError(error.plain.replace(str(path), path.name)) from None
