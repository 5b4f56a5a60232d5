"""How a stretch of a label was read, in a curator's words."""

from collections.abc import Sequence

from workbench.reader.stretches import Role, Standing

_ROLES = {
    Role.TREATMENT: "a treatment",
    Role.FILLER: "filler",
    Role.NUMBER: "a number",
    Role.DECLARATION: "a declaration",
    Role.WARNING: "a warning",
    Role.DENIAL: "a denial",
    Role.ADVICE: "advice",
    Role.UNREAD: "not read",
}
_STANDINGS = {
    Standing.INGREDIENT: "{}",
    Standing.DECLARED: "{}, declared",
    Standing.TRACE: "{}, as a trace",
    Standing.ABSENT: "{}, denied",
    Standing.ASIDE: "{}, only in advice",
}


def read_as(role: Role, standing: Standing | None, names: Sequence[str]) -> str:
    """`names` are those of the entries that the stretch stands for."""
    if role != Role.NAME or standing is None:
        return _ROLES[role]
    return _STANDINGS[standing].format(" and ".join(names) or "a name that the taxonomy lacks")
