-- For each tag, the looked-up products that store it. PostgreSQL finds them by index, where a left join in the totals
-- would make it hash the whole table and give up its parallel workers. It is also all that a refresh needs.
-- The barcodes are those of served products already.
with {looked_up},
picked as not materialized (
    select barcode, tags, seed, lookup from ({catalog}) as catalog join looked_up using (barcode)
)
select tag, array_agg(lookup) as lookups
from ({stored}) as stored
group by tag
limit $bound
