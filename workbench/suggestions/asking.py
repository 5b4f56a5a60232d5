"""Suggestions from the settings alone, with no catalog."""

from collections.abc import Iterable
from typing import Any

from workbench.log import loading
from workbench.settings import checked_count, resolve
from workbench.suggestions.suggester import Suggester
from workbench.suggestions.suggestion import Suggestion


def suggest(tags: Iterable[str], limit: int = 5, **settings: Any) -> dict[str, list[Suggestion]]:
    """For each unknown word, where in the taxonomy it may belong, best first. Nothing is applied."""
    limit = checked_count("limit", limit)
    knowledge = loading.load(resolve(**settings).with_taxonomy()).knowledge
    suggester = Suggester(knowledge.taxonomy, knowledge.mentions)
    if isinstance(tags, str):
        tags = [tags]
    return {tag: suggester.suggest(tag, limit, knowledge) for tag in tags}
