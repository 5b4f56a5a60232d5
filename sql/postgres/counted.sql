-- Each product's tags, once for each spelling.
select barcode, seed, is_printed, unnest({distinct_tags}) collate "C" as spelling from picked
