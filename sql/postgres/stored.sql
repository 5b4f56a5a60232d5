-- Each product's tags, once each.
select distinct barcode, seed, unnest(tags) collate "C" as tag from picked
