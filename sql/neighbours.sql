-- For a few queue rows, how many of a bounded set of their products also carry each other tag.
with {served},
picked as materialized (
    select barcode, tags, printed, seed, 0 as lookup from served
    where tags && $spellings::text[]
    order by seed desc, barcode collate "C"
    limit $products
),
label_tags as materialized (
    select barcode, tag from ({stored}) as stored where tag <> ''
),
wanted as (
    select unnest($rows::text[]) as queue_row, unnest($spellings::text[]) as tag
),
carriers as (
    select distinct queue_row, barcode from wanted join label_tags using (tag)
),
sizes as (
    select queue_row, count(*) as labels from carriers group by queue_row
)
select queue_row, tag, count(*) as shared, labels, (select count(*) from served) as catalog_size
from carriers join label_tags using (barcode) join sizes using (queue_row)
group by queue_row, tag, labels
order by shared desc, queue_row collate "C", tag collate "C"
limit $bound
