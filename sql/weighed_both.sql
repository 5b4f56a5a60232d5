-- Seed and live in one pass, for DuckDB: decoding a Parquet file's tags is most of its work.
select barcode, tags, seed, coalesce(live, 0) as live from served left join lookups using (barcode)
