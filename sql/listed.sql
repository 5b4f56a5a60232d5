-- The served products, each with the one list that it goes by: the printed one, or else the stored one.
{served},
listed as not materialized (
    select *, {has_printed_list} as is_printed, case when {has_printed_list} then printed else tags end as list
    from served
)
