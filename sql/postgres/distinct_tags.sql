-- A product's tags, once each. PostgreSQL gives a query with such a subquery no parallel workers.
array(select distinct unnest(list) collate "C")
