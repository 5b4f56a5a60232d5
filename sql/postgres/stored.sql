-- Each product's tags, once each.
select barcode, seed, unnest({distinct_tags}) collate "C" as tag from picked
