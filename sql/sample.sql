-- A few products' tags, to see whether the catalog stores ancestors. They are the same ones in a table and in a file,
-- whatever the order of its rows. Every collation puts digits in one order, so PostgreSQL can use its index.
select tags from ({catalog}) as catalog where array_length(tags, 1) > 1 order by barcode limit $bound
