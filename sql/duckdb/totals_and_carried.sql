-- Each tag's products and seed, and the looked-up products that store it. It is one pass, since decoding a Parquet
-- file's tags is a large part of either. The weight is not in it: a score is linear in the weight.
with {served},
{looked_up},
picked as not materialized (
    select barcode, tags, seed, lookup from served left join looked_up using (barcode)
)
select tag, count(*) as products, sum(seed)::bigint as seed, array_agg(lookup) filter (lookup is not null) as lookups
from ({stored}) as stored
group by tag
limit $bound
