{%- set settings = rankmart.settings() %}

{#- Holm's correction runs within a metric, so here that is over a dimension's systems and segments. #}
select
    {{ rankmart.as_text("'delta'") }} as statistic,
    {{ rankmart.joined(['system_name', 'segment']) }} as system_name,
    {{ rankmart.joined(['metric', 'dimension']) }} as metric,
    query_id,
    delta as value,
    weight_share
from {{ ref('int_rankmart__gate_values') }}
where
    {{ rankmart.literal(settings.significant_only) }}
    {#- The evaluation has tested the whole query set already, unless at another alpha. #}
    and (dimension <> 'all' or (select alpha from {{ ref('rankmart__settings') }}) <> {{ rankmart.as_double(settings.alpha) }})
