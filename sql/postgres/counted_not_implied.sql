-- counted.sql, without the ancestors of a product's other tags where it has no printed list.
-- $descendants_by_id is {"id": {"descendant": null}}, and `?|` asks whether an object has any of some keys.
select barcode, seed, is_printed, spelling
from (select barcode, seed, is_printed, list, unnest({distinct_tags}) collate "C" as spelling from picked) as spelled
where is_printed or not coalesce(($descendants_by_id::jsonb -> spelling) ?| list, false)
