-- The tags of the looked-up products, which are served ones already. PostgreSQL finds them by index, where a left join
-- in the totals would make it hash the whole table and give up its parallel workers. It is also all that a refresh needs.
select barcode, {both_lists}
from ({catalog}) as catalog
where barcode in (select unnest($barcodes::text[]))
limit $bound
