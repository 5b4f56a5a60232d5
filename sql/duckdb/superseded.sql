-- The rows of a file whose barcode comes again further down.
with repeated as (
    select barcode, max(file_row) as last_row from ({catalog}) group by barcode having count(*) > 1
)
select barcode, file_row from ({catalog}) join repeated using (barcode) where file_row < last_row order by file_row
