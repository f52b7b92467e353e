{#- The formulas whose range over the gaps can be worked out: they declare how their terms
    combine, and look no deeper than the pool. -#}
{% macro boundable_formulas(settings) %}
    {% set metrics = rankmart.parse_metrics(settings.metric) | selectattr('terms', 'defined') | selectattr('k') | rejectattr('variant') %}
    {{ return(rankmart.metric_formulas(metrics | selectattr('k', 'le', rankmart.pool_depth(settings)) | list)) }}
{% endmacro %}


{#- The boundable formulas that are a plain sum over the results, so that an audit of drawn pairs can correct them. -#}
{% macro summed_formulas(settings) %}
    {% set formulas = [] %}
    {% for formula in rankmart.boundable_formulas(settings) if formula.terms == 'add' and not rankmart.has_ideal(formula) %}
        {% do formulas.append(formula) %}
    {% endfor %}
    {{ return(formulas) }}
{% endmacro %}


{#- Whether a label also moves the formula's divisor. -#}
{% macro has_ideal(formula) %}
    {{ return('{ideal}' in formula.value or 'n_relevant' in formula.value) }}
{% endmacro %}


{#- What a grade is worth to a metric, where the top grade is worth 1. It reads the columns top_gain and threshold. -#}
{% macro worth(metric, grade) %}
    {{ return('(' ~ rankmart.gain_of(grade, rankmart.settings().gain) ~ ' / nullif(top_gain, 0))' if metric.get('needs') == 'gain'
        else rankmart.as_double('case when ' ~ grade ~ ' >= threshold then 1 when ' ~ grade ~ ' < threshold then 0 end')) }}
{% endmacro %}


{#- What a result at this rank adds to a formula's sum when it has the top grade. -#}
{% macro best_term(formula, rank) %}
    {% set term = 'coalesce(case when ' ~ formula.within ~ ' then ' ~ formula.term ~ ' end, 0)' %}
    {% set term = modules.re.sub('\\brank\\b', rank, term) %}
    {% set term = modules.re.sub('\\bgain\\b', 'top_gain', term) %}
    {{ return(rankmart.as_double(term | replace('is_relevant', 'true') | replace('relevant_so_far', '1'))) }}
{% endmacro %}


{#- Selects the highest and the lowest that one query's delta could be, from the CTEs `paired` and
    `gaps`. Where a label also moves the divisor, the two are outer bounds. -#}
{% macro query_delta_range(formula) %}
    {% set own, theirs = rankmart.best_term(formula, 'gaps.rank'), rankmart.best_term(formula, 'gaps.baseline_rank') %}
    {% set first_delta = 'coalesce(greatest(value, ' ~ own ~ ') - greatest(baseline_value, ' ~ theirs ~ '), 0)' %}
    select
        system_name,
        metric,
        weight_share,
        is_counted,
        {%- for side, sign, swing, other in [('high', '1', 'rise', 'baseline_value'), ('low', '-1', 'fall', 'value')] %}
        {%- set reach = '(' ~ sign ~ ' * coalesce(delta / unit_now, 0) + ' ~ swing ~ ')' %}
        {%- if formula.terms == 'first' %}
        {{ sign }} * greatest({{ sign }} * delta, {{ swing }})
        {%- elif rankmart.has_ideal(formula) %}
        {#- The other system keeps its sum while the divisor grows, and neither can pass 1. #}
        {{ sign }} * case
            when {{ reach }} > 0 then least(coalesce({{ reach }} * unit_now, 1), 1 - coalesce({{ other }} * unit_filled / unit_now, 0))
            else {{ reach }} * coalesce(unit_filled, 0)
        end
        {%- else %}
        {{ sign }} * {{ reach }} * unit_now
        {%- endif %} as {{ side }}{{ ',' if not loop.last }}
        {%- endfor %}
    from (
        select
            {%- set keys = 'paired.system_name, paired.query_id, metric, weight_share, is_counted, delta, value, baseline_value, unit_now, unit_filled' %}
            {{ keys }},
            {%- if formula.terms == 'first' %}
            max({{ first_delta }}) as rise,
            max(-{{ first_delta }}) as fall
            {%- else %}
            {{ rankmart.exact_sum('greatest(' ~ own ~ ' - ' ~ theirs ~ ', 0)') }} as rise,
            {{ rankmart.exact_sum('greatest(' ~ theirs ~ ' - ' ~ own ~ ', 0)') }} as fall
            {%- endif %}
        from paired
        left join gaps on paired.system_name = gaps.system_name and paired.query_id = gaps.query_id
        where metric = '{{ formula.metric }}'
        group by {{ keys }}
    ) as swings
{% endmacro %}
