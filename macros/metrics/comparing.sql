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


{#- For each Python model that resamples. -#}
{% macro samples_fingerprint(samples) %}
    {%- set settings = rankmart.settings() %}
    {{ rankmart.inputs_fingerprint(
        [(samples, ['statistic', 'system_name', 'metric', 'query_id', 'value', 'weight_share'])],
        {'seed': settings.seed, 'alpha': settings.alpha, 'target_delta': settings.target_delta},
    ) }}
{% endmacro %}


{#- Of the test and the bootstrap. Python reads this number too. -#}
{% macro resampling_draws() %}
    {{ return(10000) }}
{% endmacro %}
