-- As ../spellings.sql, in one pass, since a file has no index.
with {served}
select
    barcode,
    seed,
    case when not listed then 'withheld' when not coalesce(in_country, false) then 'other_country' end as problem
from products
-- Trimming is slow, and most barcodes need none.
where case when barcode like '0%' then ltrim(barcode, '0') else barcode end in (select unnest($keys::text[]))
limit $bound
