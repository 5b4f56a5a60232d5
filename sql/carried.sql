-- The tags of the shelf's products, which are served ones already. PostgreSQL finds them by index, where a left join
-- in the totals would make it hash the whole table and give up its parallel workers. It is also all that a refresh needs.
select barcode, tags, case when $by_printed_list::boolean then printed end as printed
from ({catalog}) as catalog
where barcode in (select unnest($barcodes::text[]))
limit $bound
