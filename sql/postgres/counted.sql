-- Each product's tags, once for each spelling.
select barcode, seed, unnest({distinct_tags}) collate "C" as spelling from picked
