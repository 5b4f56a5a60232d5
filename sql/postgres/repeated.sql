-- A barcode that is on several rows, and how many are.
select barcode, count(*) over () as count
from ({catalog}) as catalog
group by barcode having count(*) > 1
order by barcode collate "C"
limit 1
