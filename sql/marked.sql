-- The best-selling served products that have one of some claims or categories.
with {served}
select barcode
from served
where claims && $marks::text[] or categories && $marks::text[]
order by seed desc, barcode collate "C"
limit $bound
