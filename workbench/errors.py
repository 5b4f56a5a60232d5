"""One family of errors. A message gives the cause and the remedy, and never a password."""

from workbench.notices import inert


class WorkbenchError(Exception):
    """A source, a file or a decision that cannot be used. The command line exits with 1."""

    @property
    def lines(self) -> tuple[str, ...]:
        """The message, then any list that belongs to it."""
        return tuple(inert(str(each)) for each in self.args)

    def __str__(self) -> str:
        return "\n".join(self.lines)


class UsageError(WorkbenchError, ValueError):
    """An argument or a setting that makes no sense. The command line exits with 2."""
