"""Which ingredients a name mentions. It knows only the taxonomy's own names, so it serves every condition alike."""

from workbench.knowledge.mentions.hits import Beaten, Mention, Reading
from workbench.knowledge.mentions.reader import Mentions

__all__ = ["Beaten", "Mention", "Mentions", "Reading"]
