-- The looked-up products alone, by index: PostgreSQL's second pass, and all that a refresh needs.
select barcode, tags, seed, live from served join lookups using (barcode)
