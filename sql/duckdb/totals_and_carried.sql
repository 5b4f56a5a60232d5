-- totals.sql and carried.sql in one pass, since decoding a Parquet file's tags is a large part of either.
with {served},
{looked_up},
picked as not materialized (
    select barcode, tags, seed, lookup from served left join looked_up using (barcode)
)
select tag, count(*) as products, sum(seed)::bigint as seed, array_agg(lookup) filter (lookup is not null) as lookups
from ({stored}) as stored
group by tag
limit $bound
