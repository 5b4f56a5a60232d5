"""Where a word that the taxonomy cannot name might belong. A curator decides; nothing here is applied by itself."""

from workbench.suggestions.asking import suggest
from workbench.suggestions.suggester import Suggester
from workbench.suggestions.suggestion import Suggestion
from workbench.suggestions.variants import spelling_variants

__all__ = ["Suggester", "Suggestion", "spelling_variants", "suggest"]
