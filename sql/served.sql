-- Every query starts from these. `catalog` is the engine's own view of the table or the file.
products as not materialized (
    select
        *,
        lower(trim(both $spaces::text from coalesce(status, ''))) <> 'withheld' as listed,
        $country::text is null or countries_tags && array[$country::text] as in_country
    from ({catalog}) as catalog
),
served as not materialized (
    select * from products where listed and in_country
)
