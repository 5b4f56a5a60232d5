-- The tags in one text, read as `cells.tags` reads them in a file. A seeded test holds the two together.
select case
    when lower(listed) in ('', 'nan', 'null', 'none') then null
    -- en:milk,en:eggs
    when listed !~ '[]{}[;|{spaces}]' then string_to_array(listed, ',')
    -- {en:milk,"de:Hühner Eiweiss"}
    when listed like '{%}' then listed::text[]
    -- ["en:milk", null] as JSON writes it, or ['en:milk', None] as Python does
    when listed ~ '^\[(\s*("([^"\\]|\\.)*"|''([^''\\]|\\.)*''|null|None)\s*,?)+\s*\]$' then array(
        select tag #>> '{}'
        from regexp_matches(listed, '"(?:[^"\\]|\\.)*"|''(?:[^''\\]|\\.)*''', 'g') as found (item),
            substr(item[1], 2, length(item[1]) - 2) as inside,
            -- An escaped backslash is respelt first, so that it cannot be taken for the start of another escape.
            replace(replace(replace(inside, '\\', '\u005c'), '\x', '\u00'), '\''', '''') as as_in_json,
            cast('"' || regexp_replace(as_in_json, '\\?"', '\\"', 'g') || '"' as jsonb) as tag
    )
    -- It starts like such a list and is none. The cast fails, and its error shows the value.
    when listed ~ '^\[\s*(["'']|null|None).*\]$' then listed::text[]
    -- en:milk, en:eggs; en:nuts
    else array(
        select regexp_replace(item, '^[{spaces}]+|[{spaces}]+$', '', 'g')
        from regexp_replace(listed, '^\[(.*)\]$', '\1') as inside,
            regexp_split_to_table(inside, ',|[;|{spaces}][{spaces}]*(?=[a-z][a-z]:)') as item
    )
end
from regexp_replace({cell}, '^[{spaces}]+|[{spaces}]+$', '', 'g') as listed
