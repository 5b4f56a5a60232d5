-- For each of some tags, the best-selling product that lists it, with a label to read if any has one.
with {listed}
select distinct on (spelling) spelling, barcode
from (
    select unnest(list) as spelling, barcode, seed, ingredients_text is null as unread
    from listed
    where list && $spellings::text[]
) as spelled
where spelling in (select unnest($spellings::text[]))
order by spelling, unread, seed desc, barcode collate "C"
limit $bound
