-- Whether a Parquet file can be replayed as it is, and whether it repeats a barcode.
select
    count(*) as products,
    -- Two barcodes with one hash only cost a closer look.
    count(*) - count(distinct hash(barcode)) as repeats,
    count(*) filter (where regexp_matches(barcode, '^$|^[\s''=]|[\s.,+]')) + count(*) - count(barcode) as untidy,
    coalesce(min(seed), 0) as least,
    coalesce(max(seed), 0) as most
from ({catalog})
