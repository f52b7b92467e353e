{#- What can become of an intended query. In a comparison, the first that holds for either side counts. -#}
{% macro query_statuses() %}
    {{ return(['not_sampled', 'failed', 'absent', 'unlabelled', 'nothing_relevant', 'compared']) }}
{% endmacro %}


{#- Continues a WITH clause, and selects the columns of rankmart__evidence, given the table of `estimates`.
    It reads the CTEs `members` (query_id, dimension, segment) and `intended`. The second has a row for
    each statistic, system_name, baseline_name, metric and query_id:
      status, weight_share
      is_busy                  whether a sample of this size should have been sure to hold it
      value, baseline_value    NULL where a side has none. For a mean the baseline's is 0
      is_unknown               whether the side failed or was absent where that could matter
      baseline_is_unknown
      max_value                the most that an unknown value could be
      list_weight, labelled_weight   the weight of the list's ranks, and of those with a label. The baseline has both too -#}
{% macro evidence_by_segment(estimates) %}
{%- set keys = 'statistic, system_name, baseline_name, metric, dimension, segment' %}
{%- set sum = rankmart.exact_sum %}
{%- set is_open = 'false' if rankmart.settings().shared_queries else '(is_unknown or baseline_is_unknown)' %}
per_query as (
    select
        intended.*,
        {{ rankmart.difference('value', 'baseline_value') }} as delta,
        {{ is_open }} as is_open,
        case when is_unknown then 0 else coalesce(value, 0) end
        - case when baseline_is_unknown then max_value else coalesce(baseline_value, 0) end as lowest,
        case when is_unknown then max_value else coalesce(value, 0) end
        - case when baseline_is_unknown then 0 else coalesce(baseline_value, 0) end as highest,
        {#- A fully labelled query that is in no mean must not make up for gaps in the queries that are in it. #}
        case
            when status = 'nothing_relevant' and value is null and labelled_weight + baseline_labelled_weight = list_weight + baseline_list_weight then 0
            else weight_share
        end as label_weight
    from intended
),

per_status as (
    select
        {{ keys }},
        status,
        count(*) as n_queries,
        {{ sum('weight_share') }} as weight,
        {{ sum('case when is_busy then weight_share end') }} as busy_weight,
        {{ sum('case when delta is not null then weight_share end') }} as value_weight,
        {{ sum('delta * weight_share') }} as value_sum,
        {{ sum('case when delta is not null then baseline_value * weight_share end') }} as baseline_sum,
        {{ sum('case when is_open or delta is not null then weight_share end') }} as range_weight,
        {{ sum('case when is_open then lowest else delta end * weight_share') }} as lowest_sum,
        {{ sum('case when is_open then highest else delta end * weight_share') }} as highest_sum,
        {%- for column in ['list_weight', 'labelled_weight', 'baseline_list_weight', 'baseline_labelled_weight'] %}
        {{ sum(column ~ ' * label_weight') }} as {{ column }}{{ ',' if not loop.last }}
        {%- endfor %}
    from per_query
    inner join members on per_query.query_id = members.query_id
    group by {{ keys }}, status
),

by_labels as (
    select
        {%- for key in keys.split(', ') %}
        {{ rankmart.as_text(key) }} as {{ key }},
        {%- endfor %}
        cast(sum(n_queries) as bigint) as n_intended,
        {%- for status in rankmart.query_statuses() %}
        cast(max(case when status = '{{ status }}' then n_queries else 0 end) as bigint) as n_{{ status }},
        max(case when status = '{{ status }}' then weight else 0 end) / nullif({{ sum('weight') }}, 0) as {{ status }}_share,
        {%- endfor %}
        {%- for name, part, whole in [
            ('busy_not_sampled_share', "case when status = 'not_sampled' then coalesce(busy_weight, 0) else 0 end", 'weight'),
            ('coverage', 'labelled_weight', 'list_weight'),
            ('baseline_coverage', "case when statistic = 'delta' then baseline_labelled_weight end", 'baseline_list_weight'),
            ('value', 'value_sum', 'value_weight'),
            ('baseline_mean', "case when statistic = 'delta' then baseline_sum end", 'value_weight'),
            ('value_min', 'lowest_sum', 'range_weight'),
            ('value_max', 'highest_sum', 'range_weight'),
        ] %}
        {{ sum(part) }} / nullif({{ sum(whole) }}, 0) as {{ name }}{{ ',' if not loop.last }}
        {%- endfor %}
    from per_status
    group by {{ keys }}
),

{#- An audit moves the figure and its range by as much as it moves the estimate. #}
corrected as (
    select
        by_labels.*,
        audited.value as corrected_value,
        audited.other_value as corrected_baseline_mean,
        audited.ci_low,
        audited.ci_high,
        audited.p_value,
        audited.n_audited,
        case when audited.basis = 'audit' then coalesce(audited.obstacle, 'current') else audited.obstacle end as audit_status,
        coalesce(audited.value - audited.raw_value, 0) as shift
    from by_labels
    left join (select * from {{ estimates }} where scope in ('whole', 'segment', 'only language')) as audited
        on
            (audited.basis = 'audit' or audited.obstacle is not null)
            {%- for key in ['statistic', 'system_name', 'metric', 'dimension', 'segment'] %}
            and by_labels.{{ key }} = audited.{{ key }}
            {%- endfor %}
)

select
    {{ keys }},
    n_intended,
    {%- for status in rankmart.query_statuses() %}
    n_{{ status }},
    {{ status }}_share,
    {%- endfor %}
    busy_not_sampled_share,
    coverage,
    baseline_coverage,
    {#- Some queries count as 0 here but are left out of the estimate. The mean then stays below the estimate. #}
    case when statistic = 'mean' and value + shift < corrected_value - 1e-12 and n_compared > 0 then greatest(value + shift, 0)
        else coalesce(corrected_value, value) end as value,
    coalesce(corrected_baseline_mean, baseline_mean) as baseline_mean,
    coalesce(case when n_failed + n_absent = 0 and statistic = 'delta' then corrected_value end, value_min + shift) as value_min,
    coalesce(case when n_failed + n_absent = 0 and statistic = 'delta' then corrected_value end, value_max + shift) as value_max,
    {%- for name, column in [('value', 'corrected_value'), ('ci_low', 'ci_low'), ('ci_high', 'ci_high'), ('p_value', 'p_value')] %}
    case when audit_status = 'current' then {{ column }} end as corrected_{{ name }},
    {%- endfor %}
    n_audited,
    audit_status,
    value as raw_value
from corrected
{% endmacro %}


{#- The share of a row of evidence that is failed or absent. Queries that no result could give a value
    are left out of the whole, so that they cannot dilute it. -#}
{% macro missing_share(status) %}
    {{ return('coalesce(' ~ status ~ '_share / nullif(compared_share + failed_share + absent_share, 0), 0)') }}
{% endmacro %}


{#- The conditions on a row of evidence that the cautions and the gate share, as columns. -#}
{% macro evidence_conditions() %}
    1 - busy_not_sampled_share >= {{ rankmart.as_double(rankmart.settings().min_present) }} - 1e-12 as has_the_traffic,
    1 - {{ rankmart.missing_share('failed') }} >= {{ rankmart.as_double(rankmart.settings().min_answered) }} - 1e-12 as has_enough_answers,
    1 - {{ rankmart.missing_share('absent') }} >= {{ rankmart.as_double(rankmart.settings().min_present) }} - 1e-12 as has_enough_present
{% endmacro %}
