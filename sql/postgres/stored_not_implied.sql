-- Each product's tags, once each, without the ancestors of its other tags, unless those are printed.
-- $descendants_by_id is {"id": {"descendant": null}}, and `?|` asks whether an object has any of some keys.
select barcode, seed, tag
from (select barcode, seed, tags, printed, unnest({distinct_tags}) collate "C" as tag from picked) as stored
where tag = any(printed) or not coalesce(($descendants_by_id::jsonb -> tag) ?| tags, false)
