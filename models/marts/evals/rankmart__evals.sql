{{ config(enabled=rankmart.feature_is_on('evals')) }}

with cases as (
    select * from {{ ref('rankmart__cases') }}
),

systems as (
    select * from {{ ref('rankmart__systems') }}
),

files as (
    select * from {{ ref('rankmart__inputs') }}
    where input_kind = 'runs'
)

select
    cases.system_name,
    files.source_file,
    systems.is_ranking,
    count(distinct cases.query_id) as n_cases,
    max(cases.repeat_number) as n_repeats,
    {{ rankmart.count_where("cases.status <> 'ok'") }} as n_failed_trials,
    {%- for column in ['n_calls', 'n_cached_calls', 'input_tokens', 'output_tokens'] %}
    {{ rankmart.whole_sum('cases.' ~ column, 'bigint') }} as {{ column }},
    {%- endfor %}
    {{ rankmart.whole_sum('cases.cost_usd', 'double') }} as cost_usd,
    {{ rankmart.exact_mean("case when cases.status = 'ok' then cases.latency_ms end") }} as mean_latency_ms
from cases
inner join systems on cases.system_name = systems.system_name
inner join files on cases.system_name = files.input_name
group by cases.system_name, files.source_file, systems.is_ranking
