-- The looked-up barcodes, each with its place in their list.
looked_up as not materialized (
    select unnest($barcodes::text[]) as barcode, generate_subscripts($barcodes::text[], 1) - 1 as lookup
)
