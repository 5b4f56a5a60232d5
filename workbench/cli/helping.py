"""The layout of `--help`: commands by the job that they do, and a command's own flags before the shared ones."""

import click

JOBS = {
    "Choose what to work on": ("rank", "plan", "explain", "suggest", "coverage"),
    "Do the work": ("open", "decide", "sheet"),
    "Check the answers": ("product", "verdicts", "check", "diff", "spot", "lint"),
    "Hand over to the app": ("export", "pages"),
    "Settle the weight": ("report", "weight", "backtest", "lab"),
    "Look after the sources": ("snapshot", "audit"),
}
DECIDING_JOBS = {
    "Say what a word is": ("alias", "add", "split", "ignore", "filler", "defer"),
    "Judge an ingredient or a rule": ("verdict", "traces", "aside"),
    "Judge one product": ("product", "answer"),
    "Work on the log": ("apply", "undo", "approve", "reject", "list"),
}
# click cuts a summary at this length, which none reaches.
_WHOLE = 1000


class SharedOption(click.Option):
    """A setting, which every command takes."""


class CommandWithSettings(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        own: list[tuple[str, str]] = []
        shared: list[tuple[str, str]] = []
        for parameter in self.get_params(ctx):
            line = parameter.get_help_record(ctx)
            if line and isinstance(parameter, SharedOption):
                shared.append(line)
            elif line and isinstance(parameter, click.Option):
                own.append(line)
        with formatter.section("Options"):
            formatter.write_dl(own)
        with formatter.section("Settings, which every command takes, and workbench.toml can hold"):
            formatter.write_dl(shared)


class CommandsByJob(click.Group):
    command_class = CommandWithSettings
    # This is how click is told that a group's own groups are of the same class.
    group_class = type

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        jobs = DECIDING_JOBS if self.name == "decide" else JOBS
        width = max(map(len, self.commands))
        for job, names in jobs.items():
            commands = [(name, self.commands[name]) for name in names if name in self.commands]
            with formatter.section(job):
                formatter.write_dl([(name.ljust(width), each.get_short_help_str(_WHOLE)) for name, each in commands])
