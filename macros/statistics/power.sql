{#- Selects the `keys` of each delta in `rows`, with what its test could detect. `rows` has the columns of
    rankmart__estimates, with p_adjusted from Holm's correction within each `family`.
      min_detectable_delta  the smallest true difference that the test finds 80% of the time
      queries_needed        the queries that it needs to find target_delta that often
      critical_delta        the size of delta at which the verdict would turn, if the others stood -#}
{% macro power_of_tests(rows, keys, family) %}
    {%- set alpha, by_family = rankmart.as_double(rankmart.settings().alpha), 'over (partition by ' ~ family ~ ')' %}
    {%- set facts = keys ~ ', standard_error, n_weighted, effective_size, family_size' %}
    {#- Holm's first step is its strictest. With endless degrees of freedom, t is the normal score. #}
    {%- set points %}
        select
            {{ facts }},
            point,
            case when point = 'own step' then freedom when point in ('first step', 'power') then greatest(effective_size - 1, 1) else 1e8 end as freedom,
            case
                when point in ('power', 'normal power') then 0.4e0
                else {{ alpha }} / (n_looks * n_looks) / case when point = 'own step' then n_remaining_tests else family_size end
            end as level
        from (
            select
                tests.*,
                count(*) {{ by_family }} as family_size,
                {{ rankmart.count_where('p_adjusted > ' ~ alpha) }} {{ by_family }} + case when p_adjusted > {{ alpha }} then 0 else 1 end as n_remaining_tests
            from {{ rows }} as tests
            where p_adjusted is not null
        ) as tests
        cross join (select '{{ ['own step', 'first step', 'power', 'normal first step', 'normal power'] | join("' as point union all select '") }}' as point) as points
    {%- endset %}
    {%- set z = "max(case when point = 'normal first step' then t end)" %}
    select
        {{ keys }},
        case when standard_error > 1e-12 and not {{ rankmart.cannot_reach_alpha('effective_size', 'family_size') }}
            then standard_error * sum(case when point in ('first step', 'power') then t end)
        end as min_detectable_delta,
        {#- Guenther's z^2 / 2 allows for an estimated variance, and an exact test needs some queries whatever the spread. #}
        cast(case when standard_error > 1e-12 then ceil(least(greatest(
            n_weighted * power(({{ z }} + max(case when point = 'normal power' then t end)) * standard_error
                / {{ rankmart.as_double(rankmart.settings().target_delta) }}, 2) + power({{ z }}, 2) / 2,
            1 - ln({{ alpha }} / family_size) / ln(2)
        ), 1e15)) end as bigint) as queries_needed,
        coalesce(standard_error, 0) * max(case when point = 'own step' then t end) as critical_delta
    from ({{ rankmart.t_quantiles(points, facts ~ ', point') }}) as quantiles
    group by {{ facts }}
{% endmacro %}
