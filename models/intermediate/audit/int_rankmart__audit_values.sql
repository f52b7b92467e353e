{{ config(enabled=rankmart.feature_is_on('audit')) }}
{%- set settings = rankmart.settings() %}
{%- set metrics = rankmart.parse_metrics(settings.metric) %}

with queries as (
    select * from {{ ref('rankmart__queries') }}
),

audit_queries as (
    select * from {{ ref('rankmart__audit_queries') }}
),

answered as (
    select * from {{ ref('rankmart__lists') }}
    where n_results is not null
),

settings as (
    select * from {{ ref('rankmart__settings') }}
),

human as (
    select * from {{ ref('int_rankmart__audit_scores') }}
),

predicted as (
    select * from {{ ref('rankmart__query_metrics') }}
),

{#- The others measure the labels, not the ranking. #}
quality_metrics as (
    {{ rankmart.literal_rows({'metric': 'string'}, metrics | rejectattr('needs', 'eq', 'nothing') | list) }}
),

means as (
    select
        answered.system_name,
        quality_metrics.metric,
        answered.query_id,
        queries.weight_share,
        audit_queries.status = 'complete' as is_audited,
        predicted.value as predicted,
        human.value as human
    from answered
    cross join quality_metrics
    inner join queries on answered.query_id = queries.query_id
    inner join audit_queries on answered.query_id = audit_queries.query_id
    {%- for values in ['predicted', 'human'] %}
    left join {{ values }}
        on
            answered.system_name = {{ values }}.system_name
            and answered.query_id = {{ values }}.query_id
            and quality_metrics.metric = {{ values }}.metric
    {%- endfor %}
),

means_and_deltas as (
    select 'mean' as statistic, system_name, metric, query_id, weight_share, is_audited, predicted, human
    from means

    union all

    select
        'delta' as statistic,
        candidate.system_name,
        candidate.metric,
        candidate.query_id,
        candidate.weight_share,
        candidate.is_audited,
        candidate.predicted - baseline.predicted as predicted,
        candidate.human - baseline.human as human
    from means as candidate
    inner join settings on candidate.system_name <> settings.baseline_name
    inner join means as baseline
        on
            settings.baseline_name = baseline.system_name
            and candidate.metric = baseline.metric
            and candidate.query_id = baseline.query_id
),

by_segment as (
    select means_and_deltas.*, members.dimension, members.segment
    from means_and_deltas
    inner join ({{ rankmart.scored_segments() }}) as members on means_and_deltas.query_id = members.query_id
)

{{ rankmart.python_input(
    'by_segment',
    ['statistic', 'system_name', 'metric', 'dimension', 'segment', 'query_id', 'weight_share', 'is_audited', 'predicted', 'human'],
) }}
