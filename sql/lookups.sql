-- Live counts arrive as two parallel arrays. DuckDB has no unnest(a, b), but two calls work on both engines.
lookups as not materialized (
    select unnest($barcodes::text[]) as barcode, unnest($counts::bigint[]) as live
)
