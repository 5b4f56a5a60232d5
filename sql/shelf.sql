-- The served products with the highest seeds. Choosing barcodes first keeps the tags out of the sort.
with {served}
select barcode, seed, tags, case when $drops_implied::boolean then printed end as printed
from served
where barcode in (select barcode from served where seed > 0 order by seed desc, barcode collate "C" limit $bound)
