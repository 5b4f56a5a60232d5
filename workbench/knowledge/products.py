"""What people have decided on single products. Each has the fingerprint of the label that they read, and no count."""

from dataclasses import dataclass

from workbench.knowledge.caution import Answer


@dataclass(frozen=True)
class Correction:
    """The product's ingredients are wrong, for every condition."""

    # The decision's id, and the words in which to cite it.
    decision: str
    origin: str
    fingerprint: str
    # Ingredients that are missing, and stored tags that are not on the product.
    added: tuple[str, ...] = ()
    removed: tuple[str, ...] = ()
    incomplete: bool = False


@dataclass(frozen=True)
class GivenAnswer:
    """A person has read the label, and gives its answer for one condition."""

    decision: str
    origin: str
    fingerprint: str
    condition: str
    answer: Answer
    # What the product's answer was without it, when it was given.
    over: Answer
    source: str = ""


def product_key(barcode: str) -> str:
    """A decision still finds its product after an import that adds or strips leading zeros."""
    return barcode.lstrip("0") or "0"
