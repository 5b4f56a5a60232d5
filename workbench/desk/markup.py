"""A label as a person would read it on the pack."""


def unmarked(text: str) -> str:
    """Open Food Facts writes "_milk_" for an allergen that the pack prints in bold."""
    return text.replace("_", "")
