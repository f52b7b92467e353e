{{ config(enabled=rankmart.feature_is_on('evals')) }}

with scores as (
    select * from {{ ref('rankmart__scores') }}
    where query_id in (select query_id from {{ ref('rankmart__queries') }})
),

system_metrics as (
    select * from {{ ref('rankmart__system_metrics') }}
),

counts as (
    select
        system_name,
        scorer,
        count(distinct query_id) as n_cases,
        {%- for name, status in [('n_task_failures', 'task_failed'), ('n_errors', 'error'), ('n_declined', 'declined')] %}
        count(distinct case when status = '{{ status }}' then query_id end) as {{ name }},
        {%- endfor %}
        {{ rankmart.count_where('uses_llm') }} > 0 as uses_llm,
        min(scorer_order) as scorer_order
    from scores
    group by system_name, scorer
),

{#- Repeats of one case are one piece of evidence. #}
checked as (
    select
        system_name,
        scorer,
        {{ rankmart.exact_mean('value') }} as own,
        {{ rankmart.exact_mean('human_value') }} as human,
        {{ rankmart.exact_mean('abs(value - human_value)') }} as distance
    from scores
    where value is not null and human_value is not null
    group by system_name, scorer, query_id
),

moments as (
    select
        system_name,
        scorer,
        count(*) as n_human,
        {{ rankmart.exact_mean('distance') }} as human_mean_error,
        {%- for name, x, y in [('covariance', 'own', 'human'), ('own_variance', 'own', 'own'), ('human_variance', 'human', 'human')] %}
        {{ rankmart.exact_mean(x ~ ' * ' ~ y) }} - ({{ rankmart.exact_mean(x) }}) * ({{ rankmart.exact_mean(y) }}) as {{ name }},
        {%- endfor %}
        max(own) > min(own) and max(human) > min(human) as both_vary
    from checked
    group by system_name, scorer
)

select
    counts.system_name,
    counts.scorer,
    system_metrics.mean,
    system_metrics.ci_low,
    system_metrics.ci_high,
    counts.n_cases,
    system_metrics.n_queries as n_scored,
    counts.n_task_failures,
    counts.n_errors,
    counts.n_declined,
    counts.uses_llm,
    not counts.uses_llm or moments.n_human is not null as is_validated,
    coalesce(moments.n_human, 0) as n_human,
    moments.human_mean_error,
    case
        when moments.both_vary and moments.own_variance > 0 and moments.human_variance > 0
            then moments.covariance / sqrt(moments.own_variance * moments.human_variance)
    end as human_correlation,
    counts.scorer_order
from counts
inner join system_metrics on counts.system_name = system_metrics.system_name and counts.scorer = system_metrics.metric
left join moments on counts.system_name = moments.system_name and counts.scorer = moments.scorer
