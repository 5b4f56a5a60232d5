-- The served products with the highest seeds.
with {served}
select barcode, seed from served order by seed desc, barcode collate "C" limit $bound
