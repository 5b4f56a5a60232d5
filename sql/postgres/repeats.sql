-- By how much totals.sql counts a tag too often, where a product lists it in several spellings.
-- $forms is {"spelling": "tag"}. Every such product lists a key of $rarer.
with {served},
picked as not materialized (
    select * from ({part}) as part where $rarer::jsonb ?| list
),
repeated as (
    select tag, seed, count(*) - 1 as repeats
    from (select barcode, seed, $forms::jsonb ->> spelling as tag from ({counted}) as counted) as formed
    where tag is not null
    group by barcode, seed, tag
    having count(*) > 1
)
select tag, sum(repeats)::bigint as products, sum(repeats * seed)::bigint as seed
from repeated
group by tag
limit $bound
