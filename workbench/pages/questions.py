"""The question that a page answers, as people search for it."""

import re

_DIET = re.compile(r"^(?:low|no)[ -]|[ -]free$")
# The hyphens of "low-fat" and "gluten-free" stay.
_SEPARATOR = re.compile(r"_|(?<!\blow)(?<!\bno)(?<!\bnon)-(?!free\b)")
_INITIALS = re.compile(r"\b(?:fodmap|gerd|ibd|ibs|pku|sibo)\b")
_PREPOSITION = re.compile(r" (?:of|from|in|with|for) |[(,]")
# Words that end in s and are not plurals: "watercress", "asparagus", "pastis", "molasses".
_SINGULAR_ENDINGS = ("ss", "us", "is", "molasses")


def label(condition: str) -> str:
    """A condition's name as people write it: "ibs-low-fodmap" is "IBS low-FODMAP"."""
    spaced = _SEPARATOR.sub(" ", condition)
    return _INITIALS.sub(lambda found: found[0].upper(), spaced)


def usual_wording(condition: str) -> str:
    """What follows "OK for" when the team has not said: "a gluten-free diet", or "lactose intolerance"."""
    if condition in ("coeliac", "celiac"):
        return f"{condition} disease"
    if not _DIET.search(condition):
        return label(condition)
    article = "an" if condition[0] in "aeiou" else "a"
    return f"{article} {label(condition)} diet"


def verb_for(name: str) -> str:
    """It agrees with the last word before any preposition, as in "mono- and diglycerides of fatty acids"."""
    subject = _PREPOSITION.split(name)[0].strip()
    if subject.endswith("s") and not subject.endswith(_SINGULAR_ENDINGS):
        return "are"
    return "is"
