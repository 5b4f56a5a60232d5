-- How many tags are too long for a tsvector, which takes 2,046 bytes. Only a large array can have one.
select count(*) as count
from (select case when {has_printed_list} then printed else tags end as list from ({catalog}) as catalog) as listed
    cross join unnest(list) as tag
-- array_remove unpacks a compressed array, so that its size is the true one.
where pg_column_size(array_remove(list, null)) > 2000 and octet_length(tag) > 2000
