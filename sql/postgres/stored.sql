-- Each product's tags, once each. A subquery or a union here would cost the parallel workers, so sets do the work.
-- A tsvector is the fastest set, but it corrupts a tag of over 2,046 bytes. An array that could hold one becomes an
-- object instead, and a text[] field of a built-in row type turns the object's values back into an array.
select barcode, seed, lookup,
    unnest(
        case
            when pg_column_size(kept) < 2000 then tsvector_to_array(array_to_tsvector(array_remove(kept, '')))
            else (jsonb_populate_record(
                null::pg_catalog.pg_class,
                jsonb_build_object('reloptions', jsonb_path_query_array(jsonb_object(kept, kept), '$.*'))
            )).reloptions
        end
    ) collate "C" as tag
from (select barcode, seed, lookup, array_remove(tags, null) as kept from picked) as cleaned
