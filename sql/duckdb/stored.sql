-- Each product's tags, once each. Keeping first positions costs a third of what list_distinct does.
select barcode, seed, lookup, tag
from (select *, unnest(tags) as tag, unnest(generate_series(1, {tag_count})) as place from picked)
where list_position(tags, tag) = place
