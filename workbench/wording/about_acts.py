"""A decision as a curator would say it: by names, where the log and the terminal have ids and barcodes."""

from collections.abc import Callable, Iterable
from typing import assert_never

from workbench.knowledge.taxonomy import Taxonomy
from workbench.log import kinds
from workbench.notices import some


def in_names(act: kinds.Choice | kinds.Draw, taxonomy: Taxonomy, product_name: Callable[[str], str]) -> str:
    """One clause, with no full stop."""
    name = taxonomy.label
    match act:
        case kinds.Alias():
            return f"{_word(act.tags, taxonomy)} is another name for {name(act.ingredient)}"
        case kinds.Addition():
            return f"{_word(act.tags, taxonomy)} is a new kind of {_all_of(act.parents, taxonomy)}"
        case kinds.Filling():
            return f"{_word(act.tags, taxonomy)} is filler, which never changes a food"
        case kinds.Ignoring():
            return f"{_word(act.tags, taxonomy)} is not an ingredient"
        case kinds.Splitting():
            verb = "warns of traces of" if act.traces else "is split into"
            return f"{_word(act.tags, taxonomy)} {verb} {_all_of(act.parts, taxonomy)}"
        case kinds.Deferral():
            return f"{_word(act.tags, taxonomy)} is deferred until {act.until}"
        case kinds.IngredientVerdict():
            return _verdict(act, taxonomy)
        case kinds.TraceVerdict():
            return f"A trace is {act.verdict} for {act.condition}"
        case kinds.SettingAside():
            return f"The rule on “{name(act.rule)}” for {act.condition} is set aside"
        case kinds.ProductCorrection():
            return f"“{product_name(act.barcode)}” {_correction(act, taxonomy)}"
        case kinds.ProductAnswer():
            return f"“{product_name(act.barcode)}” is {act.answer} for {act.condition}"
        case kinds.Draw():
            return f"A spot check of {len(act.picks):,} picks is drawn for {act.condition}"
        case _:
            assert_never(act)


def _word(tags: tuple[str, ...], taxonomy: Taxonomy) -> str:
    word, *variants = (f"“{taxonomy.label(tag)}”" for tag in tags)
    if variants:
        return f"{word} (also {some(variants)})"
    return word


def _all_of(keys: Iterable[str], taxonomy: Taxonomy) -> str:
    return " and ".join(map(taxonomy.label, keys))


def _some_of(keys: Iterable[str], taxonomy: Taxonomy) -> str:
    return some([taxonomy.label(key) for key in keys])


def _verdict(act: kinds.IngredientVerdict, taxonomy: Taxonomy) -> str:
    said = f"“{taxonomy.label(act.ingredient)}” is {act.verdict} for {act.condition}"
    if taxonomy.children.get(act.ingredient):
        said += ", with its kinds" if act.scope == "family" else ", without its kinds"
    if act.excepted:
        said += f" except {_some_of(act.excepted, taxonomy)}"
    remarks = [each for each in (act.reason, act.portion) if each]
    if remarks:
        said += f" ({'; '.join(remarks)})"
    return said


def _correction(act: kinds.ProductCorrection, taxonomy: Taxonomy) -> str:
    changes = []
    if act.added:
        changes.append(f"also contains {_some_of(act.added, taxonomy)}")
    if act.removed:
        changes.append(f"does not contain {_some_of(act.removed, taxonomy)}")
    if act.incomplete:
        changes.append("has an incomplete label")
    return ", and ".join(changes) or "has the ingredients that the catalog gives"
