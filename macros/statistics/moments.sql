{#- The columns that tell one estimate from another. -#}
{% macro estimate_keys() %}
    {{ return('scope, statistic, system_name, other_name, metric, dimension, segment') }}
{% endmacro %}


{#- Continues a WITH clause, and selects each estimate with its standard error and degrees of freedom.
    The query `scoped` has the estimate's keys and the columns of a sample. It is large, so it is read twice
    and never stored. docs/statistics.md has the method. -#}
{% macro moments(scoped, has_judges) %}
{%- set keys, sum = rankmart.estimate_keys(), rankmart.exact_sum %}
{%- set has_audit = rankmart.feature_is_on('audit') %}
{%- set in_spread = 'case when weight_share > 0 and counted <> 0 then %s end' %}
{%- set in_audit = 'case when weight_share > 0 and is_open and audit_weight > 0 then %s end' %}
{%- if not has_audit %}
    {%- set scoped = 'select plain.*, ' ~ rankmart.unaudited_columns() ~ ', ' ~ rankmart.as_text('null') ~ ' as obstacle from (' ~ scoped ~ ') as plain' %}
{%- endif %}
{#- Values and weights are scaled to end at 1, so that their squares fit the decimals of an exact sum. #}
centres as (
    select
        {{ keys }},
        {{ sum('value * weight_share') }} / nullif({{ sum('counted * weight_share') }}, 0) as mean,
        max(weight_share) as largest_weight,
        max({{ in_spread % 'value' }}) - min({{ in_spread % 'value' }}) as span,
        {{ rankmart.exact_mean(in_audit % 'human_value') }} as human_mean
    from ({{ scoped }}) as scoped
    group by {{ keys }}
),

centred as (
    select
        {{ keys }}, basis, obstacle, n_looks, lowest, highest, weight_share, counted, is_open, is_settled, audit_weight,
        raw_value, value, predicted, human_value, other_value, doubt, mean, span, human_mean, {{ 'allowance, judge_shift,' if has_judges }}
        {%- for name, value in [('n_same_value', 'human_value'), ('n_same_error', 'human_value - raw_value')] %}
        {%- set rounded = 'cast(floor((' ~ value ~ ') * 1e9 + 0.5) as ' ~ rankmart.type_name('wide_integer') ~ ')' %}
        {{ 'count(' ~ in_audit % value ~ ') over (partition by ' ~ keys ~ ', ' ~ rounded ~ ')' if has_audit else 0 }} as {{ name }},
        {%- endfor %}
        weight_share / nullif(largest_weight, 0) as w
    from ({{ scoped }}) as scoped
    inner join centres using ({{ keys }})
),

sums as (
    select
        {{ keys }},
        {%- for column in ['basis', 'obstacle', 'n_looks', 'lowest', 'highest', 'mean', 'span', 'n_same_value', 'n_same_error'] %}
        max({{ column }}) as {{ column }},
        {%- endfor %}
        {{ rankmart.weighted_mean('raw_value') if has_audit else 'max(mean)' }} as raw_value,
        {{ rankmart.weighted_mean('predicted') if has_audit else 'max(mean)' }} as predicted,
        {{ sum('other_value * weight_share') }} as other_sum,
        {{ sum('doubt * weight_share') }} as doubt_sum,
        {%- for column in ['allowance', 'judge_shift'] %}
        {{ sum(column ~ ' * weight_share') if has_judges else rankmart.as_double('0') }} as {{ column }}_sum,
        {%- endfor %}
        {{ sum('counted * weight_share') }} as total_weight,
        max(weight_share) as largest_weight,
        cast(least(greatest(floor({{ sum('counted') }} + 0.5), 0), count(*)) as bigint) as n_queries,
        count({{ in_spread % 1 }}) as n_weighted,
        {{ rankmart.count_where('weight_share > 0 and value <> 0') }} as n_differing,
        {{ sum(in_spread % 'w') }} as w1,
        {{ sum(in_spread % 'w * w') }} as w2,
        {{ sum(in_spread % 'w * w * w') }} as w3,
        {{ sum('case when span > 1e-12 then power(w * (value - mean * counted) / span, 2) else 0 end') }} as squares,
        {{ sum('case when span > 1e-12 and is_open then power(w * (value - predicted * counted) / span, 2) end') }} as audit_squares,
        {{ rankmart.effective_size('case when value <> 0 then w end') }} as effective_size,
        {{ rankmart.effective_size(in_audit % 'w * audit_weight') }} as audit_size,
        {{ rankmart.effective_size(in_audit % 'audit_weight') }} as draw_size,
        count({{ in_audit % 1 }}) as n_audited,
        sqrt({{ rankmart.exact_mean(in_audit % 'power(human_value - human_mean, 2)') }}) as human_spread,
        {{ sum('case when is_open then w end') }} as open_weight,
        coalesce({{ sum('case when is_open and coalesce(audit_weight, 0) = 0 then w end') }}, 0) as unaudited_weight,
        coalesce({{ sum('case when is_open and not is_settled then w end') }}, 0) as unsettled_weight
    from centred
    group by {{ keys }}
),

guarded as (
    select
        sums.*,
        unsettled_weight > 0 as is_sampled,
        unsettled_weight > 0 and (n_audited < {{ rankmart.fewest_audited_queries() }} or total_weight <= 0) as is_thin,
        {#- The share of the variance that the residuals keep: (n - 1) / n for equal weights. #}
        1 - 2 * w3 / nullif(w1 * w2, 0) + w2 / nullif(w1 * w1, 0) as kept_share,
        coalesce(unsettled_weight / nullif(open_weight, 0), 0) as unsettled_share,
        {#- An audit whose queries were nearly all alike may have missed some that are this far off. #}
        case
            when n_same_value > greatest(n_audited - 5, 1) then greatest(mean - coalesce(lowest, -abs(mean)), coalesce(highest, 1) - mean)
            when n_same_error > greatest(n_audited - 5, 1) then sqrt(2) * human_spread * unsettled_weight / open_weight
            else 0
        end * open_weight / nullif(w1, 0) * {{ rankmart.missed_share('greatest(audit_size, 1)') }} as missed_reach
    from sums
),

variances as (
    select
        guarded.*,
        {#- A prediction that is fitted to the audit errs more elsewhere, and a draw with uneven chances tends to understate its spread. #}
        case when kept_share > 1e-12 and not is_thin then
            power(span * largest_weight / nullif(total_weight, 0), 2) * squares / kept_share
            * (1 + unsettled_share * (4 / greatest(audit_size - 1, 1) + 1 - draw_size / greatest(n_audited, 1)))
        end as seen_variance,
        greatest(coalesce(allowance_sum / nullif(total_weight, 0), 0), 0) as mean_allowance,
        case when is_sampled then power(missed_reach / 2, 2) else 0 end as missed_variance,
        case when squares > 0 then least(coalesce(audit_squares, 0) * unsettled_share / squares, 1) end as audit_variance_share
    from guarded
)

select
    {{ keys }},
    basis,
    coalesce(obstacle, case when is_thin then 'audit_too_small' end) as obstacle,
    {{ rankmart.within_range('case when is_thin then predicted else mean end') }} as value,
    raw_value,
    other_sum / nullif(total_weight, 0) as other_value,
    sqrt(seen_variance + missed_variance) as standard_error,
    greatest(case when is_sampled then audit_size - 2 else coalesce(w1 * w1 / nullif(w2, 0), 0) - 1 end, 1) as freedom,
    case when is_sampled then n_looks else 1 end as n_looks,
    coalesce(abs(doubt_sum / nullif(total_weight, 0)), 0) as doubt,
    audit_variance_share,
    {#- The part of the error that grading all of these queries would remove. Two systems that always tie are taken as equal. #}
    coalesce(sqrt(
        seen_variance * coalesce(audit_variance_share, 0)
        + case when n_differing > 0 then missed_variance * power(unaudited_weight / nullif(open_weight, 0), 2) else 0 end
    ), 0) as audit_error,
    {#- The judges' bias grows with the share that they labelled. Their random errors matter more where they labelled little. #}
    coalesce(greatest(mean_allowance, sqrt(2 * mean_allowance * coalesce(highest, 1) * w2 / nullif(w1 * w1, 0))), 0) as allowance,
    coalesce(judge_shift_sum / nullif(total_weight, 0), 0) as judge_shift,
    case when is_sampled then audit_size else effective_size end as effective_size,
    total_weight, n_queries, n_weighted, n_differing, n_audited, lowest, highest
from variances
{% endmacro %}


{#- Kish's effective number of queries, as an aggregate over their weights. -#}
{% macro effective_size(weight) %}
    {{ return('coalesce(power(' ~ rankmart.exact_sum(weight) ~ ', 2) / nullif(' ~ rankmart.exact_sum(weight ~ ' * ' ~ weight) ~ ', 0), 0)') }}
{% endmacro %}


{#- The largest share of queries that a sample of this size can plausibly miss altogether: 12% for 30. -#}
{% macro missed_share(size) %}
    {{ return('(1 - power(0.025e0, 1 / ' ~ rankmart.as_double(size) ~ '))') }}
{% endmacro %}


{#- Keeps a value between the columns lowest and highest. Either is NULL where there is no limit. -#}
{% macro within_range(value) %}
    {{ return('case when ' ~ value ~ ' < lowest then lowest when ' ~ value ~ ' > highest then highest else ' ~ value ~ ' end') }}
{% endmacro %}
