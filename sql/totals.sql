-- Each tag's products and seed. The weight is not in it: a score is linear in the weight, so one answer serves all.
-- An empty tag makes one more group, which is dropped afterwards; testing every stored tag for it is slower.
with {served},
picked as not materialized (
    select barcode, tags, printed, seed, 0 as lookup from served
)
select tag, count(*) as products, sum(seed)::bigint as seed
from ({stored}) as stored
group by tag
limit $bound
