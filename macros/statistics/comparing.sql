{#- Subtracts two values. Two ways of computing one value can differ in the last digit, and that counts as no difference. -#}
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


{#- Whether two rows are about the same case, since two evals may give one id to different inputs. A run has no digest, and
    matches any case. -#}
{% macro is_same_case(digest, other) %}
    {{ return('coalesce(' ~ digest ~ ' = ' ~ other ~ ', true)') }}
{% endmacro %}


{#- Whether even the smallest p-value of the sign-flip test is above alpha after Holm's correction.
    On n queries that differ, that p-value is 2 / 2^n, or 1 / (draws + 1) if that is larger. -#}
{% macro cannot_reach_alpha(n_differing, n_comparisons=1) %}
    {{ return(n_comparisons ~ ' * greatest(power(' ~ rankmart.as_double('2') ~ ', 1 - least(' ~ n_differing ~ ', 60)), '
        ~ rankmart.share('1', rankmart.resampling_draws() + 1) ~ ') > ' ~ rankmart.as_double(rankmart.settings().alpha)) }}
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


{#- The number of draws in the sign-flip test and in the bootstrap. Python reads this number too. -#}
{% macro resampling_draws() %}
    {{ return(10000) }}
{% endmacro %}
