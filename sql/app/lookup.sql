-- The twelve digits that a zero-suppressed UPC-E stands for, or null. It equals `barcodes.upc_e_expansion`.
create or replace function upc_e_expansion(barcode text) returns text language plpgsql immutable strict as $$
declare
    significant text := ltrim(barcode, '0');
    code text := lpad(significant, 8, '0');
    digits text := substr(code, 2, 5);
    last_digit int := substr(code, 7, 1);
    expanded text;
    total int := 0;
begin
    if length(significant) > 8 or left(code, 1) not in ('0', '1') then
        return null;
    end if;
    if length(significant) < 6 and length(barcode) <> 8 then
        return null;
    end if;
    expanded := left(code, 1) || case
        when last_digit <= 2 then left(digits, 2) || last_digit || '0000' || substr(digits, 3)
        when last_digit <= 4 then left(digits, last_digit) || '00000' || substr(digits, last_digit + 1)
        else digits || '0000' || last_digit
    end || right(code, 1);
    for place in 1..12 loop
        total := total + substr(expanded, place, 1)::int * case when place % 2 = 1 then 3 else 1 end;
    end loop;
    if total % 10 <> 0 then
        return null;
    end if;
    return expanded;
end $$;

-- The catalog's row that is spelled exactly so, or else the first, in byte order, that differs only in leading zeros.
-- Each spelling is looked for by name, which needs no index but the table's key.
select format(
    'create or replace function catalog_row(wanted text) returns table (spelling text, product jsonb)
    language plpgsql stable strict rows 1 set search_path from current as %L',
    format(
        $body$
        #variable_conflict use_variable
        declare
            -- With a collation of the caller's, the table's index could not be used.
            spellings text[] collate "default" := array[wanted];
            significant text := ltrim(wanted, '0');
        begin
            for width in greatest(length(significant), 1)..24 loop
                spellings := spellings || lpad(significant, width, '0');
            end loop;
            return query
                select found.%2$I::text, to_jsonb(found.*)
                from %1$s as found
                where found.%2$I::text = any (spellings)
                order by found.%2$I::text <> spellings[1], found.%2$I::text collate "C"
                limit 1;
        end
        $body$,
        catalog,
        barcode_column
    )
)
from this_export
\gexec

-- Every condition's answer for one barcode. It is never told a condition: the phone picks its own from the reply.
create or replace function product_answers(barcode text) returns jsonb
language plpgsql stable set search_path from current set jit = off set plan_cache_mode = force_generic_plan as $$
declare
    wanted text collate "default" := btrim(barcode, E' \t\r\n');
    live exported_loads;
    exported exported_answers;
    spelled text collate "default";
    stored jsonb;
    is_served boolean;
    cause jsonb;
begin
    select * into live from exported_loads order by number desc limit 1;

    if wanted ~ {valid_barcode} then
        select * into spelled, stored from catalog_row(wanted);
        if spelled is null then
            select * into spelled, stored from catalog_row(upc_e_expansion(wanted));
        end if;
    end if;
    is_served := spelled is not null
        and lower(btrim(coalesce(stored ->> live.status_column, ''), E' \t\r\n\u00a0')) <> 'withheld';
    if is_served and live.country is not null then
        is_served := live.country = any (string_to_array(label_tags(stored -> live.countries_column), E'\x1f'));
    end if;

    if is_served then
        select * into exported from exported_answers as own where own.barcode = spelled;
        if exported.fingerprint = label_fingerprint(stored) then
            return jsonb_build_object('export', live.export, 'answers', exported.answers);
        end if;
        cause := {changed};
    else
        cause := {no_label};
    end if;

    -- Nothing is known of this label. An `avoid` on the last one holds until the next export has read the new one.
    return jsonb_build_object('export', live.export, 'answers', (
        select coalesce(jsonb_object_agg(condition, jsonb_build_object(
            'answer', case when exported.answers -> condition ->> 'answer' = 'avoid' then 'avoid' else 'unknown' end,
            'causes', jsonb_build_array(cause)
        )), '{}')
        from unnest(live.conditions) as condition
    ));
end $$;
