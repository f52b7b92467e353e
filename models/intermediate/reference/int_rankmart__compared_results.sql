{{ config(enabled=rankmart.feature_is_on('reference')) }}
{%- set compared_inputs = ref('int_rankmart__compared_inputs') %}
{%- set theirs = rankmart.reference_store() %}
{%- if rankmart.settings().reference %}
    {%- set stored_loads = rankmart.store_table('loads', theirs) %}
    {%- do rankmart.refuse_rows(
        'select evaluation_number, input_name as run from ' ~ compared_inputs ~ ' where is_kept and load_id is not null'
        ~ (' and load_id not in (select load_id from ' ~ stored_loads ~ ')' if rankmart.has_stored(stored_loads) else ''),
        'The history names a loaded run that the rankmart_store__ tables of this schema lack',
        'Export that evaluation where it was made, and name the export as the reference.'
    ) %}
    {%- do rankmart.refuse_rows(
        'select evaluation_number from ' ~ compared_inputs ~ ' group by evaluation_number having '
        ~ rankmart.count_where("input_kind = 'scored queries'") ~ ' = 0',
        'An evaluation was made while the feature archive was off, so it cannot be scored again',
        'Build once without a reference, and name that evaluation.'
    ) %}
{%- endif %}

with runs as (
    select fingerprint, is_kept, min(load_id) as load_id from {{ compared_inputs }}
    where input_kind = 'runs'
    group by fingerprint, is_kept
),

results as (
    {{ rankmart.compared_contents(
        'rankmart__history_rankings', 'runs', ['query_id', 'repeat_number', 'rank', 'doc_id'], rankmart.rankings_to_keep()
    ) }}

    {%- for place, condition in ([(theirs, 'runs.is_kept'), (none, 'not runs.is_kept')] if theirs else [(none, 'true')])
        if rankmart.has_stored(rankmart.store_table('selections', place)) %}

    union all

    select runs.fingerprint, lists.query_id, 1 as repeat_number, loaded.rank, loaded.doc_id
    from runs
    inner join (select * from {{ rankmart.store_table('lists', place) }}) as lists on runs.load_id = lists.load_id
    inner join (select * from {{ rankmart.store_table('results', place) }}) as loaded
        on lists.load_id = loaded.load_id and lists.list_number = loaded.list_number
    where {{ condition }}
    {%- endfor %}
)

select * from results
where rank <= (select min(history_depth) from {{ compared_inputs }})
