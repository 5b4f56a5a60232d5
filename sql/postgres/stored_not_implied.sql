-- Each product's tags, once each, without the ancestors of its other tags, unless those are printed. An object serves
-- as a set of its keys. $ancestors maps an id to its ancestors, joined by a control character; a look-up in it is a
-- binary search, where a join would be made anew for each product.
select barcode, seed, lookup,
    jsonb_object_keys((jsonb_object(stored, stored) - implied) || jsonb_object(shown, shown)) collate "C" as tag
from (select barcode, seed, lookup, printed, array_remove(tags, null) as stored from picked) as cleaned
cross join lateral (
    select
        string_to_array(coalesce(string_agg($ancestors::jsonb ->> own, chr(31)), ''), chr(31)) as implied,
        coalesce(array_agg(own) filter (where own = any(printed)), '{}') as shown
    from unnest(stored) as own
) as lineage
