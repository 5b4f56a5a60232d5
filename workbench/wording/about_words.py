"""The sentences on an unknown word that keeps tags from being read."""

from workbench import figures
from workbench.curation.words import Blocker
from workbench.language.tags import words


def blocking(blocker: Blocker) -> str:
    said = f"“{words(blocker.word)}” is in {figures.counted(blocker.tags, 'unnamed word')}"
    said += f", with a score of {figures.number(blocker.score)} in all."
    if blocker.tags > 1:
        said += (
            f" In {blocker.only_tags:,} of them, with {figures.number(blocker.only_score)}, nothing else is unknown."
        )
    return said
