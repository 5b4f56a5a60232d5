"""Where a word that the taxonomy cannot name might belong. A curator decides; nothing here is applied by itself."""

from workbench.knowledge.suggestions.suggester import Suggester
from workbench.knowledge.suggestions.suggestion import Suggestion
from workbench.knowledge.suggestions.variants import spelling_variants

__all__ = ["Suggester", "Suggestion", "spelling_variants"]
