-- What the reader of a file would find fault with, in one pass.
select
    count(*) filter (where coalesce(barcode, '') = '') as unnamed,
    (max(seed) filter (where seed < 0 or seed > $most::numeric or seed <> trunc(seed)))::text as odd_seed,
    coalesce(max(cardinality(tags)), 0)::bigint as tags
from ({catalog}) as catalog
