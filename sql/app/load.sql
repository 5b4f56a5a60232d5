-- Without this, psql would carry on after a \copy that cannot open its file, commit, and exit with 0.
\set ON_ERROR_STOP on
\set QUIET on
\encoding UTF8
begin;
set local client_min_messages = warning;
set local standard_conforming_strings = on;
set local statement_timeout = 0;
set local jit = off;
set local work_mem = '64MB';

do $$ begin
    -- A second load waits for the first. Readers never wait.
    perform pg_advisory_xact_lock(hashtext('product_answers'));
    -- The functions keep this path, so that they find their tables whichever role calls them.
    perform set_config('search_path', quote_ident(current_schema()) || ', ' || current_setting('search_path'), true);
end $$;

create temporary table this_export on commit drop as
select
    {export}::text as export,
    {conditions} as conditions,
    {answers}::bigint as answers,
    {oks}::bigint as oks,
    {causes}::bigint as causes,
    {reasons}::bigint as reasons,
    {table}::regclass as catalog,
    {named_columns} as named_columns,
    {barcode}::text as barcode_column,
    {status}::text as status_column,
    {countries_tags}::text as countries_column,
    {country}::text as country;

create temporary table answers_csv (barcode text collate "C", condition text collate "C", answer text, fingerprint text)
on commit drop;
create temporary table causes_csv (
    barcode text collate "C", condition text collate "C", rank int,
    kind text, name text, ingredient text, reason text, portion text
) on commit drop;
create temporary table reasons_csv (ingredient text, condition text, reason text, portion text) on commit drop;
\copy answers_csv from 'app/answers.csv' with (format csv, header, encoding 'UTF8')
\copy causes_csv from 'app/causes.csv' with (format csv, header, encoding 'UTF8')
\copy reasons_csv from 'app/reasons.csv' with (format csv, header, encoding 'UTF8')
analyze answers_csv, causes_csv;

-- The rows of the last load stay in these tables until the commit, and so do the rights that were granted on them.
create table if not exists exported_answers (
    barcode text collate "C" primary key, fingerprint text not null, answers jsonb not null
);
create table if not exists exported_reasons (
    ingredient text, condition text, reason text, portion text, primary key (ingredient, condition)
);
-- A row for every load, so that one can tell which export was live on a day. The last one is live now.
create table if not exists exported_loads (
    number bigint generated always as identity primary key,
    export text not null,
    loaded_at timestamptz not null default clock_timestamp(),
    conditions text[] not null,
    status_column text not null,
    countries_column text not null,
    country text
);

do $$
declare
    this record;
    missing text;
begin
    select * into this from this_export;
    if (select (count(*), count(*) filter (where answer = 'ok')) <> (this.answers, this.oks) from answers_csv)
        or (select count(*) from causes_csv) <> this.causes
        or (select count(*) from reasons_csv) <> this.reasons
    then
        raise 'The files in app/ are cut short, or are not those of export %. Nothing was loaded.', this.export
        using hint = 'Run psql in the folder of the export that this load.sql belongs to.';
    end if;
    if this.answers = 0 and exists (select from exported_answers) then
        raise 'Export % has no answers, and would delete those that are loaded. Nothing was loaded.', this.export
        using hint = 'Check the catalog, the country and the rules that it was made from.';
    end if;
    select string_agg(name, ', ') into missing
    from unnest(this.named_columns) as name
    where not exists (select from pg_attribute where attrelid = this.catalog and attname = name);
    if missing is not null then
        raise 'The table % has no column %. Nothing was loaded.', this.catalog, missing
        using hint = 'Export again, with the --table and the --column names of this database.';
    end if;
end $$;

-- The files put a ' before any text that a spreadsheet would take for a formula, and before any that starts with a '.
create or replace function exported_text(cell text) returns text language sql immutable as $$
    select case when left(cell, 1) = '''' then substr(cell, 2) else cell end
$$;

create temporary table new_answers on commit drop as
select
    exported_text(barcode) as barcode,
    min(fingerprint) as fingerprint,
    jsonb_object_agg(
        exported_text(condition), jsonb_build_object('answer', answer, 'causes', coalesce(causes, '[]'))
    ) as answers
from answers_csv
left join (
    select
        barcode,
        condition,
        jsonb_agg(
            jsonb_strip_nulls(jsonb_build_object(
                'kind', kind,
                'name', exported_text(name),
                'ingredient', exported_text(ingredient),
                'reason', exported_text(reason),
                'portion', exported_text(portion)
            ))
            order by rank
        ) as causes
    from causes_csv
    group by barcode, condition
) as listed using (barcode, condition)
group by answers_csv.barcode;
analyze new_answers;

-- Only what has changed is written, so that the table does not double in size each week.
delete from exported_answers as loaded where not exists (select from new_answers where barcode = loaded.barcode);
update exported_answers as loaded
set fingerprint = fresh.fingerprint, answers = fresh.answers
from new_answers as fresh
where fresh.barcode = loaded.barcode and (fresh.fingerprint <> loaded.fingerprint or fresh.answers <> loaded.answers);
insert into exported_answers
select * from new_answers as fresh where not exists (select from exported_answers where barcode = fresh.barcode);

delete from exported_reasons;
insert into exported_reasons
select exported_text(ingredient), exported_text(condition), exported_text(reason), exported_text(portion)
from reasons_csv;

insert into exported_loads (export, conditions, status_column, countries_column, country)
select export, conditions, status_column, countries_column, country from this_export;
analyze exported_answers;

{fingerprint}
{lookup}
-- This also tries the functions on the app's own table, before they are committed.
select format(
    'Loaded export %s, with the answers of %s products. Of the first %s, %s have changed or gone since it was made.',
    (select export from this_export),
    (select count(*) from exported_answers),
    count(*),
    count(*) filter (where product is null or label_fingerprint(product) <> fingerprint)
) as summary
from (select barcode, fingerprint from exported_answers order by barcode limit 1000) as tried
left join lateral catalog_row(tried.barcode) as found on true
\gset
do $$ begin perform product_answers((select min(barcode) from exported_answers)); end $$;
commit;
\echo :summary
