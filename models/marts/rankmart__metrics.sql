{%- set rows = [] %}
{%- for metric in rankmart.parse_metrics(rankmart.settings().metric) %}
    {%- do rows.append(dict(metric, place=loop.index)) %}
{%- endfor %}

with scorers as (
    {{ rankmart.ordered_scorers() }}
),

ranking_metrics as (
    {{ rankmart.literal_rows({
        'metric': 'string', 'family': 'string', 'k': 'integer', 'higher_is_better': 'boolean', 'place': 'integer',
    }, rows) }}
),

metrics as (
    select * from ranking_metrics
    where (select count(*) from {{ ref('rankmart__systems') }} where is_ranking) > 0 or (select count(*) from scorers) = 0
    union all
    select metric, 'scorer' as family, null as k, higher_is_better, place + {{ rows | length }} as place from scorers
)

select
    metric,
    family,
    k,
    higher_is_better,
    metric = (select primary_metric from {{ ref('rankmart__settings') }}) as is_primary,
    cast(row_number() over (order by place) as integer) as metric_order
from metrics
