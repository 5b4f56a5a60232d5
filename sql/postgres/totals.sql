-- Each spelling's products and seed. The weight is not in it: a score is linear in the weight, so one answer serves all.
-- An empty tag may make one more group, which is dropped afterwards.
with {served},
picked as not materialized ({part})
select
    spelling,
    count(*) as products,
    sum(seed)::bigint as seed,
    -- The products fall into 64 buckets by their barcodes. This has a bit for each bucket that has the spelling.
    bit_or(1::bigint << (hashtext(barcode) & 63)) as buckets
from ({counted}) as counted
group by spelling
limit $bound
