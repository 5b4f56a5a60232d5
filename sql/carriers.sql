-- The products that give a queue row the most demand, with their labels.
with {served},
{lookups},
carriers as (
    select barcode, seed from served
    where tags && $spellings::text[]
        and (tags && $never_implied::text[] or printed && $maybe_implied::text[] or not tags && $descendants::text[])
),
chosen as (
    select barcode, coalesce(live, 0) as live, seed + $weight::double precision * coalesce(live, 0) as score
    from carriers left join lookups using (barcode)
    order by score desc, barcode collate "C"
    limit $bound
)
select barcode, product_name, brands, ingredients_text, seed, live
from chosen join served using (barcode)
order by score desc, barcode collate "C"
