-- The looked-up products with their tags, and why any of them is not served.
with {served}
select
    barcode,
    seed,
    case when not listed then 'withheld' when not coalesce(in_country, false) then 'other_country' end as problem,
    tags
from products
where barcode in (select unnest($barcodes::text[]))
limit $bound
