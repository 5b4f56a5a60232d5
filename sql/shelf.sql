-- The served products with the highest seeds. Choosing barcodes first keeps the tags out of the sort.
with {served}
select barcode, seed, {both_lists}
from served
where barcode in (select barcode from served order by seed desc, barcode collate "C" limit $bound)
