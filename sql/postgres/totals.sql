-- Each tag's products and seed. The weight is not in it: a score is linear in the weight, so one answer serves all.
-- A product counts once for a tag. The fastest set for that is a tsvector, but it corrupts a tag of over 2,046 bytes,
-- so the few arrays that could hold one go through `distinct`. The two are summed apart, or there would be no parallel
-- workers.
with {served},
cleaned as not materialized (
    -- This also unpacks a compressed array, so that its size is the true one.
    select barcode, seed, array_remove(tags, null) as tags from served
),
short_lists as (
    select seed, unnest(tsvector_to_array(array_to_tsvector(array_remove(tags, ''))) collate "C") as tag
    from cleaned where pg_column_size(tags) < 2000
),
long_lists as (
    select distinct barcode, seed, unnest(tags) collate "C" as tag
    from cleaned where pg_column_size(tags) >= 2000
)
select tag, sum(products)::bigint as products, sum(seed)::bigint as seed
from (
    select tag, count(*) as products, sum(seed) as seed from short_lists group by tag
    union all
    select tag, count(*), sum(seed) from long_lists group by tag
) as halves
group by tag
limit $bound
