-- Each product's tags, once each, without the ancestors of its other tags, unless those are printed.
with ancestry as (
    select unnest($ids::text[]) as tag, generate_subscripts($ids::text[], 1)::int as id, unnest($above::json::int[][]) as above
),
gathered as (
    select barcode, seed, lookup, any_value(printed) as printed, list(tag) as tags, list(id) as ids,
        flatten(list(above)) as implied
    from (select barcode, seed, lookup, printed, unnest(tags) as tag from picked) left join ancestry using (tag)
    group by all
)
select barcode, seed, lookup, tag
from (select *, unnest(tags) as tag, unnest(ids) as id, unnest(generate_series(1, {tag_count})) as place from gathered)
where (id is null or not list_contains(implied, id) or list_contains(printed, tag)) and list_position(tags, tag) = place
