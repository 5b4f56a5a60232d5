-- The lists of the best-selling products that list any of some tags.
with {listed}
select
    case when not is_printed then list end as tags,
    case when is_printed then list end as printed,
    (select count(*) from served) as catalog_size
from listed
where list && $spellings::text[]
order by seed desc, barcode collate "C"
limit $bound
