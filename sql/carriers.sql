-- The products that give a queue row the most demand.
with {listed},
{lookups},
carriers as (
    select barcode, seed from listed
    where list && $spellings::text[]
        and (is_printed or list && $never_implied::text[] or not list && $descendants::text[])
)
select barcode, seed, coalesce(live, 0) as live
from carriers left join lookups using (barcode)
order by seed + $weight::double precision * coalesce(live, 0) desc, barcode collate "C"
limit $bound
