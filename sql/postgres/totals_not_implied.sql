-- totals.sql for --drop-implied. An empty tag makes one more group, which is dropped afterwards.
with {served},
picked as not materialized (
    select barcode, tags, printed, seed from served
)
select tag, count(*) as products, sum(seed)::bigint as seed
from ({stored_not_implied}) as stored
group by tag
limit $bound
