{#- Whether a build may lack the resampled figures. The CLI always runs the Python models. -#}
{% macro may_use_t_test() %}
    {{ return(rankmart.settings().test == 't' or not rankmart.cli_request()) }}
{% endmacro %}


{#- An expression for the test that the table `samples` gets. `resampled` is the Python model that reads it. -#}
{% macro method_of_test(samples, resampled) %}
    {% set current = rankmart.current_rows(resampled, [samples]) %}
    {% if rankmart.settings().test == 't' or not rankmart.may_use_t_test() %}
        {{ return(rankmart.as_text(rankmart.literal(rankmart.settings().test))) }}
    {% endif %}
    {% set has_run = '(select count(*) from (' ~ current ~ ') as current_rows) > 0' %}
    {{ return(rankmart.as_text('case when ' ~ has_run ~ " then 'sign_flip' else 't' end")) }}
{% endmacro %}


{#- Selects the `keys` and figures of each sample: the resampled ones while they are current, and else
    those of the t-test. Means have only intervals, and the others are corrected within each `family`. -#}
{% macro results_of_tests(samples, resampled, keys, family=none, statistic=none) %}
    {%- set figures = 'ci_low, ci_high' ~ (', p_value, p_adjusted, min_detectable_delta, queries_needed, critical_delta' if family else '') %}
    {%- set chosen = "statistic = '" ~ statistic ~ "'" if statistic else 'true' %}
    select {{ keys }}, {{ figures }} from ({{ rankmart.current_rows(resampled, [samples]) }}) as resampled
    where {{ chosen }}
    {%- if rankmart.may_use_t_test() %}
    {%- set rest = '(select * from ' ~ samples ~ ' where ' ~ chosen ~ ' and ' ~ rankmart.method_of_test(samples, resampled) ~ " = 't') as untested" %}
    union all
    select {{ keys }}, {{ figures }}
    from ({{ rankmart.t_tests(rest, keys, family) if family else rankmart.t_intervals(rest, keys) }}) as by_t
    {%- endif %}
{% endmacro %}
