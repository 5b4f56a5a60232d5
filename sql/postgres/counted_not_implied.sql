-- counted.sql, without the ancestors of a product's other tags.
-- $descendants_by_id is {"id": {"descendant": null}}, and `?|` asks whether an object has any of some keys.
select barcode, seed, spelling
from (select barcode, seed, list, unnest({distinct_tags}) collate "C" as spelling from picked) as spelled
where not coalesce(($descendants_by_id::jsonb -> spelling) ?| list, false)
