-- Each product's tags, once each, without the ancestors of its other tags. $ancestors maps an id to its ancestors,
-- joined by a control character; a look-up in it is a binary search, where a join would be made anew for each product.
select barcode, seed, lookup,
    jsonb_object_keys(
        jsonb_object(array_remove(tags, null), array_remove(tags, null))
        - (select string_to_array(coalesce(string_agg($ancestors::jsonb ->> own, chr(31)), ''), chr(31)) from unnest(tags) as own)
    ) collate "C" as tag
from picked
