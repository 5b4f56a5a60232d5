-- Each stored tag as the number of its id, or as itself if it is none. Dropping the implied ones from these numbers
-- takes a third of the time that regrouping them by product takes here.
with {served},
{looked_up},
ids as (
    select
        unnest($ids::text[]) as tag,
        generate_subscripts($ids::text[], 1)::int - 1 as id,
        unnest($are_ancestors::boolean[]) as is_ancestor
)
select
    file_row::uinteger as file_row,
    seed,
    lookup::int as lookup,
    id,
    case when id is null then tag end as tag,
    -- Only an ancestor can be dropped. The looked-up products may be counted again, under another taxonomy.
    coalesce(case when is_ancestor or lookup is not null then list_contains(printed, tag) end, false) as printed
from (
    select file_row, seed, lookup, printed, unnest(case when {tag_count} > 0 then tags end) as tag
    from served left join looked_up using (barcode)
) left join ids using (tag)
