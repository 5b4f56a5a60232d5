"""The claim or the category on which a verdict depends.

Milk is `avoid`, and `ok` when `en:no-lactose`. A product that has this tag among its claims or its categories is then
judged by a rule book of its own, `RuleBook.on`, in which milk is `ok`.
"""

import re

from workbench.errors import UsageError
from workbench.knowledge.placing import name_tag
from workbench.language.tags import split_tag

_SEVERAL = re.compile(r"[,;|+&\n]|\s[a-z]{2}:", re.IGNORECASE)


def when_tag(spelled: str) -> str:
    """In tag form, however it was typed. It is "" for a verdict that holds on every product."""
    spelled = spelled.strip()
    if not spelled:
        return ""
    tag = name_tag(spelled)
    has_prefix = split_tag(spelled.lower())[0] is not None
    # Free text, such as "raw", would be a tag that no product has, and its `avoid` would never hold.
    if not has_prefix or not split_tag(tag)[1] or _SEVERAL.search(spelled):
        raise UsageError(
            f"The when is {spelled[:80]!r}. Expected one claim or category as a tag, such as en:no-lactose.",
            remedy="For several tags, give a verdict for each.",
        )
    return tag


def can_be_a_when(tag: str) -> bool:
    """A catalog also has claims that someone typed as free text."""
    try:
        return bool(tag) and when_tag(tag) == tag
    except UsageError:
        return False


def spellings(tag: str) -> set[str]:
    """Open Food Facts once spelt the claim `en:no-gluten` as `en:gluten-free`, and catalogs have both."""
    if tag.startswith("en:no-"):
        return {tag, f"en:{tag.removeprefix('en:no-')}-free"}
    if tag.startswith("en:") and tag.endswith("-free"):
        return {tag, f"en:no-{tag.removeprefix('en:').removesuffix('-free')}"}
    return {tag}


def for_products(condition: str, when: str) -> str:
    """In words: "lactose", or "lactose when en:no-lactose"."""
    if when:
        return f"{condition} when {when}"
    return condition
