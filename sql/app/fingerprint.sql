-- These functions are in PL/pgSQL, which keeps its plans. Planning them anew would be most of a lookup's time.

-- The tags of one column as the fingerprint joins them, whatever the column's type, or null if it has none.
create or replace function label_tags(cell jsonb) returns text language plpgsql stable strict as $$
declare
    tags text[];
begin
    if jsonb_typeof(cell) = 'array' then
        tags := array(select jsonb_array_elements_text(cell));
    elsif jsonb_typeof(cell) <> 'null' then
        tags := ({tags_in_cell});
    end if;
    return nullif(array_to_string(array_remove(tags, ''), E'\x1f'), '');
end $$;

-- A text without the white space around it, or null if it is blank.
create or replace function label_text(cell text) returns text language sql stable as $$
    select nullif(regexp_replace(cell, '^[{spaces}]+|[{spaces}]+$', '', 'g'), '')
$$;

-- It equals `fingerprints_of`. A catalog row comes as JSON, so that a table may lack any of the label's columns.
create or replace function label_fingerprint(product jsonb) returns text language plpgsql stable as $$
declare
    parts text;
begin
    parts := concat_ws(
        E'\x1e',
        coalesce(label_tags(product -> {ingredients_tags}), ''),
        coalesce(label_tags(product -> {ingredients_original_tags}), ''),
        coalesce(label_tags(product -> {allergens_tags}), label_tags(product -> {allergens}), ''),
        coalesce(label_tags(product -> {traces_tags}), label_tags(product -> {traces}), ''),
        coalesce(label_tags(product -> {labels_tags}), ''),
        coalesce(
            label_text(product ->> {ingredients_text}),
            (
                select string_agg(label_text(value), {between_languages} order by key collate "C")
                from jsonb_each_text(product)
                where key ~ {translation} and key <> all ({named})
            ),
            ''
        ),
        (
            -- Of the categories on which a verdict depends, those that the product has.
            select string_agg(tag, E'\x1e' order by place)
            from unnest({categories}) with ordinality as named (tag, place)
            where tag in (select unnest(string_to_array(label_tags(product -> {categories_tags}), E'\x1f')))
        )
    );
    return md5(convert_to(replace(replace(parts, E'\r\n', E'\n'), E'\r', E'\n'), 'UTF8'));
end $$;
