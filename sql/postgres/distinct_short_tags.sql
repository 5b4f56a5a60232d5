-- distinct_tags.sql, several times faster. A tsvector holds each word once, but it cannot hold a null or an empty one,
-- and it silently cuts a long one. So this is only for a catalog in which long_tags.sql finds none.
tsvector_to_array(array_to_tsvector(array_remove(array_remove(list, null), '')))
