{%- set given = rankmart.settings() %}

with population as (
    select * from {{ ref('int_rankmart__population') }}
),

members as (
    select query_id, 'all' as dimension, 'all' as segment from population
    union all
    {{ rankmart.segments_of('population') }}
),

settings as (
    select * from {{ ref('rankmart__settings') }}
),

lists as (
    select * from {{ ref('rankmart__lists') }}
),

query_metrics as (
    select * from {{ ref('rankmart__query_metrics') }}
),

weights as (
    select
        population.query_id,
        rankmart_is_case_only as is_case_only,
        rankmart_sampled_id is not null as is_sampled,
        coalesce({{ rankmart.query_weight(given, rankmart.population_columns()) }}, 1) as weight
    from population
    left join (select query_id as rankmart_sampled_id from {{ ref('rankmart__queries') }}) as sampled on query_id = rankmart_sampled_id
),

labels as (
    select
        query_id,
        {{ rankmart.count_where(rankmart.gain_of('least(exact_grade, 1000)', given.gain) ~ ' > 0') }} as n_gaining,
        {{ rankmart.count_where('exact_grade >= threshold') }} as n_relevant,
        max(exact_grade) as top_grade,
        {{ rankmart.count_where("label_source = 'judge'") }} as n_judged
    from (select * from {{ ref('rankmart__labels') }}) as merged
    cross join settings
    group by query_id
),

queries as (
    select
        weights.*,
        weight / max(weight) over () as weight_share,
        weight * {{ rankmart.count_where('is_sampled') }} over () > 1.000001 * sum(weight) over () as is_busy,
        labels.n_gaining,
        labels.n_relevant,
        labels.top_grade,
        labels.n_judged,
        settings.panel_size > 0 as has_judges
    from weights
    cross join settings
    left join labels on weights.query_id = labels.query_id
),

list_weights as (
    {{ rankmart.list_weights(ref('int_rankmart__label_weights')) }}
),

{#- Most metrics end at 1. For the others, the largest value seen stands in for a limit. #}
max_values as (
    select metric, greatest(max(value), 1) as max_value from query_metrics
    group by metric
),

measured as (
    select system_metrics.system_name, systems.is_eval, metrics.metric, metrics.family, coalesce(max_values.max_value, 1) as max_value
    from (select * from {{ ref('rankmart__system_metrics') }}) as system_metrics
    inner join (select * from {{ ref('rankmart__systems') }}) as systems on system_metrics.system_name = systems.system_name
    inner join (select * from {{ ref('rankmart__metrics') }}) as metrics on system_metrics.metric = metrics.metric
    left join max_values on metrics.metric = max_values.metric
),

system_queries as (
    select
        measured.*,
        queries.query_id,
        queries.weight_share,
        queries.is_busy,
        lists.query_id is not null or not (queries.is_sampled or queries.is_case_only) as is_asked,
        case
            when not queries.is_sampled then 'not_sampled'
            when lists.is_failed then 'failed'
            when coalesce(lists.is_absent, true) then 'absent'
            when query_metrics.value is not null then 'compared'
            when measured.family = 'scorer' or queries.n_relevant is null then 'unlabelled'
            else 'nothing_relevant'
        end as status,
        lists.case_digest,
        query_metrics.value,
        {#- Judges label only what is returned, so a query can have nothing relevant because it went badly. #}
        queries.has_judges and measured.family <> 'scorer' and not lists.is_failed
        and coalesce(queries.n_judged > 0, lists.n_results = 0) and lists.n_results is not null as is_judged_bad,
        coalesce(lists.is_failed or lists.is_absent, false) and (
            queries.has_judges
            or (lists.is_absent and queries.n_relevant is null)
            or coalesce(case
                when measured.family = 'scorer' then true
                {%- for metric in rankmart.parse_metrics(given.metric) if metric.needs != 'nothing' %}
                when measured.metric = '{{ metric.metric }}' then {{
                    'top_grade >= ' ~ metric.own_threshold if metric.own_threshold and given.nothing_relevant == 'skip'
                    else rankmart.counts_toward_mean(metric.needs, given.nothing_relevant)
                }}
                {%- endfor %}
                else true
            end, false)
        ) as is_unknown,
        coalesce(list_weights.list_weight, 0) as list_weight,
        coalesce(list_weights.labelled_weight, 0) as labelled_weight
    from measured
    cross join queries
    left join lists on measured.system_name = lists.system_name and queries.query_id = lists.query_id
    left join list_weights
        on
            measured.system_name = list_weights.system_name and measured.metric = list_weights.metric
            and queries.query_id = list_weights.query_id
    left join query_metrics
        on
            measured.system_name = query_metrics.system_name
            and measured.metric = query_metrics.metric
            and queries.query_id = query_metrics.query_id
),

pairs as (
    select
        own.*,
        theirs.system_name as baseline_name,
        theirs.status as baseline_status,
        theirs.value as baseline_value,
        theirs.is_unknown as baseline_is_unknown,
        theirs.list_weight as baseline_list_weight,
        theirs.labelled_weight as baseline_labelled_weight,
        {{ rankmart.is_same_case('own.case_digest', 'theirs.case_digest') }} as is_same_case
    from system_queries as own
    inner join settings on own.system_name <> settings.baseline_name
    inner join system_queries as theirs
        on settings.baseline_name = theirs.system_name and own.metric = theirs.metric and own.query_id = theirs.query_id
    {#- Beside an eval, only its cases are intended. #}
    where case when own.is_eval or theirs.is_eval then coalesce(own.case_digest, theirs.case_digest) is not null else own.is_asked end
),

intended as (
    select
        'mean' as statistic, system_name, {{ rankmart.as_text('null') }} as baseline_name, metric, query_id,
        status,
        coalesce(value, case when is_judged_bad then 0 end) as value,
        0 as baseline_value,
        weight_share, is_busy, max_value, is_unknown, false as baseline_is_unknown,
        list_weight, labelled_weight, 0 as baseline_list_weight, 0 as baseline_labelled_weight
    from system_queries
    where is_asked

    union all

    select
        'delta' as statistic, system_name, baseline_name, metric, query_id,
        case
            when not is_same_case then 'absent'
            {%- for status in rankmart.query_statuses() %}
            when '{{ status }}' in (status, baseline_status) then '{{ status }}'
            {%- endfor %}
        end as status,
        case when is_same_case then value end as value,
        baseline_value,
        weight_share, is_busy, max_value, is_unknown, baseline_is_unknown,
        list_weight, labelled_weight, baseline_list_weight, baseline_labelled_weight
    from pairs
),

{{ rankmart.evidence_by_segment(ref('rankmart__estimates')) }}
