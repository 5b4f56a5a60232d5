"""Stated limits on input. Each lies well above real data, and passing one is a refusal."""

LINE_LENGTH = 16_000_000
DOCUMENT_LENGTH = 256_000_000
JSON_DEPTH = 100
TAXONOMY_DEPTH = 100
# Pairs of an entry and an ancestor. Open Food Facts has about 20,000.
ANCESTRY = 1_000_000
TAG_LENGTH = 10_000
TAGS_PER_PRODUCT = 5_000
DISTINCT_TAGS = 5_000_000
# In one draw of a spot check.
PICKS = 1_000
WORKBOOK_CELLS = 50_000_000
# Sums of such counts over millions of rows still fit in 64 bits.
COUNT = 10**12
