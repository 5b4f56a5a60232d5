-- The ranking. The weight is not in it: a score is linear in the weight, so one answer serves every weight.
-- An empty tag makes one more group, which is dropped afterwards; testing every stored tag for it is slower.
with {served},
{lookups},
weighed as not materialized (
    {weighed}
)
select tag, count(*) as products, sum(seed)::bigint as seed, sum(live)::bigint as live
from ({stored}) as stored
group by tag
limit $bound
