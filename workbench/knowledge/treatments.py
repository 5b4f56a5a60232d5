"""The entries that the workbench brings to every taxonomy: what was done to a food, its form, or its part.

Their words are in the language files, under `[treatments]`. They need verdicts as ingredients do, since dried fruit
matters for FODMAPs and smoked fish for histamine. One family verdict covers a group, or all of them.
"""

from collections.abc import Mapping
from typing import NamedTuple

TREATMENT = "xx:treatment"
_GROUPS = {
    "heated or cooled": "cooked roasted pasteurised frozen",
    "preserved": "dried smoked fermented aged salted canned sweetened",
    "processed": "refined skimmed hydrogenated hydrolysed modified enriched reconstituted sprouted puffed",
    "form": "concentrated juice oil fat extract powder puree flakes",
    "part": "peel pulp seed leaf root flower",
}


class Treatment(NamedTuple):
    name: str
    parent: str | None


def _treatments() -> dict[str, Treatment]:
    found = {TREATMENT: Treatment("treatment", None)}
    for group, members in _GROUPS.items():
        group_id = f"xx:{group.replace(' ', '-')}"
        found[group_id] = Treatment(f"{group} (treatments)", TREATMENT)
        for member in members.split():
            # A taxonomy has ingredients called juice and oil, too.
            name = f"{member} ({group})" if group in ("form", "part") else member
            found[f"xx:{member}"] = Treatment(name, group_id)
    return found


BROUGHT: Mapping[str, Treatment] = _treatments()
