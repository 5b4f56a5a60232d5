-- By how much totals.sql counts a tag too often, where a product lists it in several spellings.
-- Of two such spellings, at least one is odd: it is not the tag form. $odd_spellings is {"spelling": null}.
with {listed},
picked as not materialized (
    select * from listed where $odd_spellings::jsonb ?| list
),
repeated as (
    select tag, seed, count(*) - 1 as repeats
    from ({counted}) as counted join unnest($spellings::text[], $forms::text[]) as forms (spelling, tag) using (spelling)
    group by barcode, seed, tag
    having count(*) > 1
)
select tag, sum(repeats)::bigint as products, sum(repeats * seed)::bigint as seed
from repeated
group by tag
limit $bound
