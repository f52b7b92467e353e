{{ config(enabled=rankmart.feature_is_on('reference')) }}
{%- set sides = ref('int_rankmart__sides') %}
{%- set stored_loads = source('rankmart', 'loads') %}
{%- set stored_lists = source('rankmart', 'lists') %}
{%- set stored_results = source('rankmart', 'results') %}
{%- if rankmart.settings().reference %}
    {%- do rankmart.refuse_rows(
        'select evaluation_number, input_name as run from ' ~ sides ~ ' where load_id is not null'
        ~ (' and load_id not in (select load_id from ' ~ stored_loads ~ ')' if rankmart.has_store() else ''),
        'The history names a loaded run that the rankmart_store__ tables of this schema lack',
        'Export that evaluation where it was made, and name the export as the reference.'
    ) %}
    {%- do rankmart.refuse_rows(
        'select evaluation_number from ' ~ sides ~ ' group by evaluation_number having '
        ~ rankmart.count_where("input_kind = 'scored queries'") ~ ' = 0',
        'An evaluation was made while the feature archive was off, so it cannot be scored again',
        'Build once without a reference, and name that evaluation.'
    ) %}
{%- endif %}

with runs as (
    select fingerprint, min(load_id) as load_id from {{ sides }}
    where input_kind = 'runs'
    group by fingerprint
),

results as (
    {{ rankmart.compared_contents(
        'rankmart__history_rankings', 'runs', ['query_id', 'repeat_number', 'rank', 'doc_id'], rankmart.rankings_to_keep()
    ) }}

    {%- if rankmart.has_store() %}

    union all

    select runs.fingerprint, lists.query_id, 1 as repeat_number, loaded.rank, loaded.doc_id
    from runs
    inner join (select * from {{ stored_lists }}) as lists on runs.load_id = lists.load_id
    inner join (select * from {{ stored_results }}) as loaded
        on lists.load_id = loaded.load_id and lists.list_number = loaded.list_number
    {%- endif %}
)

select * from results
where rank <= (select min(history_depth) from {{ sides }})
