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


{#- Two evals may give one id to different inputs. A run has no digest, and meets any case. -#}
{% macro is_same_case(digest, other) %}
    {{ return('coalesce(' ~ digest ~ ' = ' ~ other ~ ', true)') }}
{% endmacro %}


{#- Continues a WITH clause, and selects its CTE `samples` as the input of resampling. That has the
    `keys` of each sample, query_id, value and weight_share. -#}
{% macro resampling_input(keys) %}
{%- set settings = rankmart.settings() %}
{%- set size = rankmart.count_where('weight_share > 0') ~ ' over (partition by ' ~ keys | join(', ') ~ ')' %}
sized as (
    select counted.*, {{ rankmart.smallest_p_value('sample_size') }} as smallest_p_value
    from (select samples.*, {{ size }} as sample_size from samples) as counted
)

{{ rankmart.python_input(
    'sized', keys + ['query_id', 'value', 'weight_share'],
    {'seed': settings.seed, 'alpha': settings.alpha, 'target_delta': settings.target_delta},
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


{#- Of the test and the bootstrap. Python reads this number too. -#}
{% macro resampling_draws() %}
    {{ return(10000) }}
{% endmacro %}
