-- Seed alone, for PostgreSQL: a left join would make it hash the whole table and give up its parallel workers.
select barcode, tags, seed, 0 as live from served
