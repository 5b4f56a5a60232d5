"""One family of errors. Each has a cause, and may have a remedy and a command. None holds a password."""

from workbench.notices import Message, in_plain_words, inert


class WorkbenchError(Exception):
    """A source, a file or a decision that cannot be used. The command line exits with 1.

        WorkbenchError("The file is not UTF-8.", remedy="Save it as UTF-8.", command="Or give --encoding.")

    The parts are those of a `Message`. `items` are the lines of a list that belongs to the cause.
    """

    def __init__(self, cause: str, *items: str, remedy: str = "", command: str = "") -> None:
        self.message = Message(cause, remedy=remedy, command=command)
        self.items = items
        super().__init__(self.message, *items)

    @property
    def lines(self) -> tuple[str, ...]:
        """The whole message, then any list that belongs to it."""
        return tuple(inert(line) for line in (self.message, *self.items))

    @property
    def plain(self) -> str:
        """For someone who has no terminal."""
        return "\n".join(inert(in_plain_words(line)) for line in (self.message, *self.items))

    def __str__(self) -> str:
        return "\n".join(self.lines)


class UsageError(WorkbenchError, ValueError):
    """An argument or a setting that makes no sense. The command line exits with 2."""
