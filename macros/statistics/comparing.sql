{#- Two routes to one value can differ in the last digit, which is no difference. -#}
{% macro difference(value, other) %}
    {{ return('case when abs(' ~ value ~ ' - ' ~ other ~ ') < 1e-12 then 0 else ' ~ value ~ ' - ' ~ other ~ ' end') }}
{% endmacro %}


{% macro outcome(delta, higher_is_better) %}
    case when {{ delta }} = 0 then 'tie' when ({{ delta }} > 0) = {{ higher_is_better }} then 'win' when {{ delta }} <> 0 then 'loss' end
{% endmacro %}


{% macro verdict(delta, p_adjusted, higher_is_better) %}
    case
        when {{ p_adjusted }} is null then null
        when {{ p_adjusted }} > {{ rankmart.as_double(rankmart.settings().alpha) }} then 'no detectable difference'
        when ({{ delta }} > 0) = {{ higher_is_better }} then 'better'
        else 'worse'
    end
{% endmacro %}


{#- Whether an interval rules out a difference of target_delta. Where hardly any query differs, the interval
    says little, so there must be enough queries that one more could not move the mean that far. -#}
{% macro equivalence(ci_low, ci_high, n_differing, n_queries, higher_is_better) %}
    {%- set margin = rankmart.as_double(rankmart.settings().target_delta) %}
    cast(case
        when {{ ci_low }} is null or ({{ n_differing }} < 10 and {{ n_queries }} * {{ margin }} < 1 - 1e-9) then 'not shown'
        when {{ ci_low }} > -{{ margin }} and {{ ci_high }} < {{ margin }} then 'equivalent'
        when case when {{ higher_is_better }} then -({{ ci_low }}) else {{ ci_high }} end < {{ margin }} then 'no worse'
        else 'not shown'
    end as {{ rankmart.type_name('string') }})
{% endmacro %}


{#- Two evals may give one id to different inputs. A run has no digest, and meets any case. -#}
{% macro is_same_case(digest, other) %}
    {{ return('coalesce(' ~ digest ~ ' = ' ~ other ~ ', true)') }}
{% endmacro %}


{#- Continues a WITH clause, and selects its CTE `samples` as the input of resampling. That has the
    `keys` of each sample, query_id, value and weight_share. Ties add nothing to a sign-flip test, so
    effective_size counts the others, by Kish's formula where they have weights. -#}
{% macro resampling_input(keys) %}
{%- set settings = rankmart.settings() %}
{%- set by_sample = 'over (partition by ' ~ keys | join(', ') ~ ')' %}
{%- set weight = 'case when value <> 0 then weight_share end' %}
counted as (
    select
        samples.*,
        {%- if settings.weight %}
        coalesce(
            power({{ rankmart.exact_sum(weight, by_sample) }}, 2)
            / nullif({{ rankmart.exact_sum('power(' ~ weight ~ ', 2)', by_sample) }}, 0),
            0
        ) as effective_size
        {%- else %}
        {{ rankmart.as_double('count(' ~ weight ~ ') ' ~ by_sample) }} as effective_size
        {%- endif %}
    from samples
),

sized as (
    select counted.*, {{ rankmart.smallest_p_value('effective_size') }} as smallest_p_value from counted
)

{{ rankmart.python_input(
    'sized', keys + ['query_id', 'value', 'weight_share'],
    {'seed': settings.seed, 'alpha': settings.alpha, 'target_delta': settings.target_delta, 'test': settings.test},
) }}
{% endmacro %}


{#- The smallest p-value of the sign-flip test on n pairs: 2 / 2^n, or 1 / (draws + 1). -#}
{% macro smallest_p_value(n_pairs) %}
    {{ return('greatest(power(' ~ rankmart.as_double('2') ~ ', 1 - least(' ~ n_pairs ~ ', 60)), '
        ~ rankmart.share('1', rankmart.resampling_draws() + 1) ~ ')') }}
{% endmacro %}


{#- Holm's correction multiplies the smallest p-value by the number of comparisons. -#}
{% macro cannot_reach_alpha(n_pairs, n_comparisons, alpha) %}
    {{ return(n_comparisons ~ ' * ' ~ rankmart.smallest_p_value(n_pairs) ~ ' > ' ~ rankmart.as_double(alpha)) }}
{% endmacro %}


{#- Selects the CTE `rows` with p_adjusted: its p_value after Holm's correction within each family. -#}
{% macro with_holm(rows, family) %}
    select
        stepped.*,
        case
            when p_value is not null then max(case when step > 1 then 1 else step end) over (partition by {{ family }} order by p_value)
        end as p_adjusted
    from (
        select {{ rows }}.*, p_value * count(p_value) over (partition by {{ family }} order by p_value desc) as step from {{ rows }}
    ) as stepped
{% endmacro %}


{#- Of the test and the bootstrap. Python reads this number too. -#}
{% macro resampling_draws() %}
    {{ return(10000) }}
{% endmacro %}
