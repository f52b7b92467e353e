{{ config(enabled=rankmart.feature_is_on('reference')) }}
{%- set metrics = [] %}
{%- for metric in rankmart.parse_metrics(rankmart.settings().metric) %}
    {%- do metrics.append(dict(metric, metric_order=loop.index, is_scorer=false)) %}
{%- endfor %}

{{ rankmart.literal_rows({'metric': 'string', 'higher_is_better': 'boolean', 'metric_order': 'integer', 'is_scorer': 'boolean'}, metrics) }}

union all

select
    metric,
    higher_is_better,
    cast({{ metrics | length }} + row_number() over (order by {{ rankmart.byte_order('metric') }}) as integer) as metric_order,
    true as is_scorer
from ({{ rankmart.compared_scores() }}) as scores
where fingerprint in (select fingerprint from {{ ref('int_rankmart__compared_inputs') }} where side = 'after')
group by metric, higher_is_better
