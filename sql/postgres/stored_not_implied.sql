-- Each product's tags, once each, without the ancestors of its other tags, unless those are printed. $ancestors maps an
-- id to its ancestors, joined by a control character; a look-up in it is a binary search, where a join would be made
-- anew for each product.
select barcode, seed, tag
from picked
cross join lateral (
    select string_to_array(coalesce(string_agg($ancestors::jsonb ->> own, chr(31)), ''), chr(31)) as implied
    from (select unnest(tags) as own) as stored
) as lineage
cross join lateral (
    select distinct own collate "C" as tag
    from (select unnest(tags) as own) as stored
    where own = any(printed) or own <> all(implied)
) as counted
