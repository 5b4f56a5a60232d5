"""Which ingredients a name mentions: a filter over what the reader finds in it. It serves every condition alike."""

from workbench.knowledge.mentions.entries import Mention
from workbench.knowledge.mentions.questions import Mentions, WordMentions

__all__ = ["Mention", "Mentions", "WordMentions"]
