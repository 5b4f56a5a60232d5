-- Each tag's products and seed. The weight is not in it: a score is linear in the weight, so one answer serves all.
-- An empty tag may make one more group, which is dropped afterwards.
with {served},
picked as not materialized (
    select barcode, tags, printed, seed from served
)
select tag, count(*) as products, sum(seed)::bigint as seed
from ({stored}) as stored
group by tag
limit $bound
