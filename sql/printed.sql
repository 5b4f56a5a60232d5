-- For each id, the looked-up products that print it. The barcodes are those of served products already.
with {looked_up}
select tag, array_agg(lookup) as printed
from (
    select lookup, unnest(printed) as tag
    from ({catalog}) as catalog join looked_up using (barcode)
    where printed is not null
) as printed_tags
where tag in (select unnest($ids::text[]))
group by tag
limit $bound
