-- The list that each served product goes by. It has no bound, since it is read a slice of the file at a time.
-- A product of the shelf also gives its barcode and its stored tags.
with {listed}
select
    seed,
    is_printed,
    list,
    case when is_on_shelf then barcode end as barcode,
    case when is_on_shelf then tags end as tags
from (select *, barcode in (select unnest($barcodes::text[])) as is_on_shelf from listed)
