{#- Student's t distribution in plain SQL. Each macro takes a query, and the `keys` that tell its rows apart. -#}

{#- Selects the keys, freedom and t, with the two-sided p_value of t and its steepness: -d ln(p) / d ln(t).

    The p-value is Craig's integral, 2/pi times the integral of (1 + t^2 / (freedom sin^2 a))^(-freedom / 2)
    from 0 to pi/2. With cot a = e^s it is smooth, and 169 even steps in s give it to 1e-7 of its size. -#}
{% macro t_tails(query, keys) %}
    {%- set digits = '(select ' ~ range(13) | join(' as digit union all select ') ~ ' as digit)' %}
    select
        {{ keys }},
        freedom,
        t,
        case when max(log_peak) > -600 then exp(max(log_peak)) * {{ rankmart.exact_sum('height') }} / (2 * acos(-1)) else 0 end as p_value,
        {{ rankmart.exact_sum('height * freedom * ratio / (1 + ratio)') }} / {{ rankmart.exact_sum('height') }} as steepness
    from (
        select
            scores.*,
            -freedom / 2 * ln(1 + t * t / freedom) as log_peak,
            t * t * (1 + cot * cot) / freedom as ratio,
            {{ rankmart.decayed('-freedom / 2 * ln(1 + t * t * cot * cot / (freedom + t * t))') }} / (cot + 1 / cot) as height
        from ({{ query }}) as scores
        cross join (
            select exp({{ rankmart.as_double('13 * tens.digit + ones.digit - 84') }} / 4) as cot
            from {{ digits }} as tens
            cross join {{ digits }} as ones
        ) as steps
    ) as heights
    group by {{ keys }}, freedom, t
{% endmacro %}


{#- Selects the keys, freedom and level, with the t whose two-sided p-value is that level. Wallace's
    formula gives a first guess, and each of Newton's steps doubles its correct digits. -#}
{% macro t_quantiles(query, keys, n_steps=2) %}
    {%- if n_steps %}
    select {{ keys }}, freedom, level, t * power(p_value / level, 1 / steepness) as t
    from ({{ rankmart.t_tails(rankmart.t_quantiles(query, keys, n_steps - 1), keys ~ ', level') }}) as tails
    {%- else %}
    select levels.*, sqrt(freedom * (exp(power({{ rankmart.normal_quantile('level') }} * (8 * freedom + 3) / (8 * freedom + 1), 2) / freedom) - 1)) as t
    from ({{ query }}) as levels
    {%- endif %}
{% endmacro %}
