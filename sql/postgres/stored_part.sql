-- The products that go by their stored tags.
select barcode, seed, tags as list from served where not {has_printed_list}
