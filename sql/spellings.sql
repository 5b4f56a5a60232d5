-- The catalog's rows whose barcode equals a lookup but for leading zeros, and why any of them is not served.
-- $keys have no zeros, so PostgreSQL finds the rows that have none by index, and has only the others to strip.
with {served},
judged as not materialized (
    select
        barcode,
        seed,
        case when not listed then 'withheld' when not coalesce(in_country, false) then 'other_country' end as problem
    from products
)
select * from judged where barcode in (select unnest($keys::text[]))
union all
select * from judged where barcode like '0%' and ltrim(barcode, '0') in (select unnest($keys::text[]))
limit $bound
