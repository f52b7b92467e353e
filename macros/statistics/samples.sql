{#- The first steps from labels to verdicts. The systems of this evaluation take them, and so do those of a reference. -#}

{#- Selects the columns of int_rankmart__observations, from the CTE `label_values` (system_name, metric,
    query_id, weight_share, value). `corrected` is a query of the rows that an audit puts in their place. -#}
{% macro observations(corrected=none) %}
{%- set metrics, by_labels = rankmart.parse_metrics(rankmart.settings().metric), 'raw_value' if corrected else 'value' %}
select
    best.*,
    {#- A scorer is taken to run from 0 to 1 unless one of its values lies outside. #}
    case metric
        {%- for metric in metrics if metric.get('is_unbounded') %}
        when '{{ metric.metric }}' then {{ rankmart.highest_dcg(metric.k) }}
        {%- endfor %}
        when '' then {{ rankmart.as_double('null') }}
        else case when coalesce(max(abs({{ by_labels }} - 0.5)) over (partition by metric), 0) <= 0.5 + 1e-9 then 1 end
    end as highest,
    case when coalesce(min({{ by_labels }}) over (partition by metric), 0) >= 0 then {{ rankmart.as_double('0') }} end as lowest
from (
    select system_name, metric, query_id, weight_share, value, {{ rankmart.as_text("'labels'") }} as basis
    {%- if corrected %},
        {{ rankmart.unaudited_columns() }}, true as lists_differ, {{ rankmart.audit_obstacle() }} as obstacle
    from label_values
    where metric not in (select metric from ({{ corrected }}) as corrected)
    union all
    select
        system_name, metric, query_id, weight_share, value, 'audit', raw_value, predicted, counted,
        human_value, audit_weight, doubt, is_open, is_settled, n_looks, lists_differ, null
    from ({{ corrected }}) as corrected
    {%- else %}
    from label_values
    {%- endif %}
) as best
{% endmacro %}


{#- The columns that an audit adds to a value, as they are where it corrects nothing. They are stored only if that feature is on. -#}
{% macro unaudited_columns() %}
    {%- set null = rankmart.as_double('null') -%}
    value as raw_value, value as predicted, {{ rankmart.as_double('1') }} as counted, {{ null }} as human_value,
    {{ null }} as audit_weight, {{ null }} as doubt, false as is_open, true as is_settled, 1 as n_looks
{%- endmacro %}


{#- The columns of a sample after its keys. A mean's come from the observation `own`, and a delta's from `own` and `other`. -#}
{% macro sample_columns(statistic, has_judges) %}
    {%- set is_mean, has_audit = statistic == 'mean', rankmart.feature_is_on('audit') %}
    own.metric, own.query_id, own.weight_share, own.basis,
    {%- for column in ['value'] + (['raw_value', 'predicted', 'human_value', 'doubt'] if has_audit else []) %}
    {{ 'own.' ~ column if is_mean else rankmart.difference('own.' ~ column, 'other.' ~ column) }} as {{ column }},
    {%- endfor %}
    {%- if has_audit %}
    own.counted, own.n_looks, own.obstacle,
    {{ 'own.audit_weight' if is_mean else 'greatest(own.audit_weight, other.audit_weight)' }} as audit_weight,
    {{ 'own.is_open' if is_mean else '(own.is_open or other.is_open) and own.lists_differ' }} as is_open,
    {{ 'own.is_settled' if is_mean else 'own.is_settled and other.is_settled' }} as is_settled,
    {%- endif %}
    {{ rankmart.as_double('null') if is_mean else 'other.value' }} as other_value,
    {{ 'own.lowest' if is_mean else '-own.highest' }} as lowest,
    own.highest
    {%- if has_judges %},
    {{ rankmart.judge_error_columns(statistic) }}
    {%- endif %}
{% endmacro %}


{#- Selects what Python resamples, from a table of samples. Up to 10,000 queries each have a bucket of their own.
    More are spread at random over 10,000 buckets, which leaves an interval about as exact as the number of draws does.
    The sign-flip test is not exact on values that an audit has corrected, so those are left to the t-test. -#}
{% macro resampling_input(samples) %}
{%- set settings, most_buckets = rankmart.settings(), 10000 %}
with samples as (
    select * from {{ samples }}
    where basis = 'labels' and weight_share > 0 and {{ rankmart.literal(settings.test == 'sign_flip') }}
),

places as (
    select query_id, row_number() over (order by {{ rankmart.hash_number('query_id') }}, query_id) as place, count(*) over () as n_queries
    from (select distinct query_id from samples) as queries
),

members as (
    select
        query_id,
        case when n_queries <= {{ most_buckets }} then query_id else {{ rankmart.as_text('mod(place, ' ~ most_buckets ~ ')') }} end as bucket
    from places
),

buckets as (
    select
        statistic,
        system_name,
        metric,
        bucket,
        {{ rankmart.exact_sum('value * weight_share') }} as weighted_value,
        {{ rankmart.exact_sum('weight_share') }} as weight
    from samples
    inner join members on samples.query_id = members.query_id
    group by statistic, system_name, metric, bucket
)

{{ rankmart.python_input('buckets', ['statistic', 'system_name', 'metric', 'bucket', 'weighted_value', 'weight'], {'seed': settings.seed}) }}
{% endmacro %}
