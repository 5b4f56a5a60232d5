-- The catalog's barcodes that equal a lookup but for leading zeros. $keys have none, so PostgreSQL finds the rows that
-- have none by index, and has only the others to strip.
select barcode from ({catalog}) as catalog where barcode in (select unnest($keys::text[]))
union all
select barcode from ({catalog}) as catalog
where barcode like '0%' and ltrim(barcode, '0') in (select unnest($keys::text[]))
limit $bound
