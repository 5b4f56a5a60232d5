-- Whether a Parquet file can be replayed as it is, and whether it repeats a barcode.
select
    count(*) as products,
    -- Two barcodes with one hash only cost a closer look.
    count(*) - count(distinct hash(barcode)) as repeats,
    count(*) filter (where not regexp_full_match(coalesce(barcode, ''), '[0-9]+')) as odd,
    coalesce(min(seed), 0) as least,
    coalesce(max(seed), 0) as most
from ({catalog})
