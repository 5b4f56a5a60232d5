-- The barcodes that inspect.sql counts as odd.
select barcode from ({catalog}) where not regexp_full_match(coalesce(barcode, ''), '[0-9]+')
