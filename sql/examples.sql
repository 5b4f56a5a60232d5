-- For each of some tags, the best-selling product that stores it, with a label to read if any has one.
with {served}
select distinct on (tag) tag, barcode
from (
    select unnest(tags) as tag, barcode, seed, ingredients_text is null as unread
    from served
    where tags && $spellings::text[]
) as stored
where tag in (select unnest($spellings::text[]))
order by tag, unread, seed desc, barcode collate "C"
limit $bound
