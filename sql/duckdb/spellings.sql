-- As ../spellings.sql, in one pass, since a file has no index.
with {served}
select
    barcode,
    seed,
    case when not listed then 'withheld' when not coalesce(in_country, false) then 'other_country' end as problem
from products
where ltrim(barcode, '0') in (select unnest($keys::text[]))
limit $bound
