-- The products that go by their printed list. They are totalled apart from the others, since PostgreSQL would otherwise
-- choose between the two lists again for every tag.
select barcode, seed, printed as list from served where {has_printed_list}
