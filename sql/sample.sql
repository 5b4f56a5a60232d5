-- A few products' tags, to see whether the catalog stores ancestors.
select tags from ({catalog}) as catalog where array_length(tags, 1) > 1 limit $bound
