{%- set metrics = rankmart.parse_metrics(rankmart.settings().metric) %}
{%- set primary = rankmart.primary_metric(metrics) %}
{%- set rows = [] %}
{%- for metric in metrics %}
    {%- do rows.append(dict(metric, metric_order=loop.index, is_primary=metric.metric == primary.metric)) %}
{%- endfor %}
-- depends_on: {{ ref('rankmart__settings') }}

{{ rankmart.literal_rows({
    'metric': 'string',
    'family': 'string',
    'k': 'integer',
    'higher_is_better': 'boolean',
    'is_primary': 'boolean',
    'metric_order': 'integer',
}, rows) }}
