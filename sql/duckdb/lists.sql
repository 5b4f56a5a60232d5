-- The list that each served product goes by. It has no bound, since it is read a slice of the file at a time.
-- A looked-up product also needs the stored tags that its printed list replaces.
with {served},
{looked_up}
select
    seed,
    case when not {has_printed_list} then tags end as tags,
    case when $by_printed_list::boolean then printed end as printed,
    lookup,
    case when lookup is not null then tags end as looked_up_tags
from served left join looked_up using (barcode)
