{%- set caution, is_cli = rankmart.caution, rankmart.cli_request() %}

with population as (
    select query_id, query_text from {{ ref('int_rankmart__population') }}
),

query_ids as (
    select distinct 'the labels' as input_name, {{ rankmart.as_text('null') }} as system_name, query_id from {{ ref('int_rankmart__gold') }}
    union all
    select system_name as input_name, system_name, query_id from {{ ref('stg_rankmart__lists') }}
    {%- if rankmart.feature_is_on('judges') %}
    union all
    select distinct judge_name as input_name, {{ rankmart.as_text('null') }} as system_name, query_id
    from {{ ref('stg_rankmart__recorded_votes') }}
    {%- endif %}
),

misspelt as (
    select
        pairs.*,
        {{ rankmart.spelling_advice('its_id', 'query_id') }} as advice,
        count(*) over (partition by input_name) as n_ids,
        row_number() over (partition by input_name order by query_id, its_id) as place
    from ({{ rankmart.misspelt_query_ids('select * from query_ids') }}) as pairs
),

input_sizes as (
    select
        given.input_name,
        given.system_name,
        min(given.query_id) as its_id,
        count(population.query_id) as n_shared,
        count(texts.query_text) as n_texts
    from query_ids as given
    left join population on given.query_id = population.query_id
    left join (select distinct query_text from population) as texts on given.query_id = texts.query_text
    group by given.input_name, given.system_name
),

top_results as (
    select system_name, query_id, doc_id, rank, grade from {{ ref('rankmart__results') }}
),

labels as (
    select query_id, doc_id from {{ ref('rankmart__labels') }}
),

misspelt_docs as (
    select
        results.system_name,
        results.doc_id as its_id,
        labels.doc_id,
        {{ rankmart.spelling_advice('results.doc_id', 'labels.doc_id') }} as advice,
        count(*) over (partition by results.system_name) as n_ids,
        row_number() over (partition by results.system_name order by results.doc_id, labels.doc_id) as place
    from top_results as results
    inner join labels
        on results.query_id = labels.query_id and {{ rankmart.loose_id('results.doc_id') }} = {{ rankmart.loose_id('labels.doc_id') }}
    where results.grade is null
),

unlabelled_runs as (
    select
        results.system_name,
        results.query_id,
        results.doc_id as its_id,
        examples.doc_id,
        row_number() over (partition by results.system_name order by results.query_id) as place
    from top_results as results
    inner join (select query_id, min(doc_id) as doc_id from labels group by query_id) as examples on results.query_id = examples.query_id
    where results.rank = 1 and results.system_name in (select system_name from {{ ref('rankmart__coverage') }} where n_gold + n_judge = 0)
),

{#- The first system is the baseline unless one is named. In a folder or a relation, the alphabet decides which that is. #}
by_alphabet as (
    select
        systems.system_name,
        systems.is_baseline,
        coalesce(inputs.is_from_folder, count(*) over () - count(inputs.input_name) over () > 1) as is_sorted,
        {{ rankmart.baseline_likeness('systems.system_name') }} as likeness
    from (select * from {{ ref('rankmart__systems') }}) as systems
    left join (select * from {{ ref('stg_rankmart__inputs') }} where input_kind = 'runs') as inputs
        on systems.system_name = inputs.input_name
    where {{ rankmart.literal(not rankmart.settings().baseline) }}
),

rivals as (
    select
        chosen.system_name,
        min(case when other.likeness >= greatest(chosen.likeness, 1) then other.system_name end) as rival_name
    from by_alphabet as chosen
    cross join by_alphabet as other
    where chosen.is_baseline and chosen.is_sorted and chosen.system_name <> {{ rankmart.logged_system("''") }} and not other.is_baseline
    group by chosen.system_name
),

hints as (
    select
        {{ rankmart.literal(' (see --column)' if is_cli else '') }} as column_hint,
        {{ rankmart.literal(', with --column query_id=NAME for the column that holds it' if is_cli else '') }} as text_hint
),

unjoined as (
    select input_sizes.*, hints.*, (select min(query_id) from population) as query_id
    from input_sizes
    cross join hints
    where n_shared = 0 and input_name not in (select input_name from misspelt) and (select count(*) from population) > 0
)

select {{ caution('query_ids_differ', 'system_name') }} from misspelt
where place = 1
union all
select {{ caution('query_ids_differ/all', 'system_name') }} from unjoined
where n_texts = 0
union all
select {{ caution('query_ids_differ/texts', 'system_name') }} from unjoined
where n_texts > 0
union all
select {{ caution('doc_ids_differ') }} from misspelt_docs
where place = 1
union all
select {{ caution('doc_ids_differ/all') }} from unlabelled_runs
cross join hints
where place = 1 and system_name not in (select system_name from misspelt_docs)
union all
select {{ caution('baseline_by_alphabet') }} from rivals
where rival_name is null
union all
select {{ caution('baseline_by_alphabet/rival') }} from rivals
where rival_name is not null
{%- for code in ['reversed_ranks', 'rising_scores'] if rankmart.has_store() %}
union all
select {{ caution(code) }}
from (select input_name as system_name, load_id from {{ ref('stg_rankmart__inputs') }}) as inputs
where load_id in (select load_id from {{ rankmart.store_table('loads') }} where order_finding = '{{ code }}')
{%- endfor %}
