{#- Selects the query_id of each sampled row of the CTE `population`. Each query draws a number
    from its id and the seed, so the sample depends on neither the row order nor the engine. -#}
{% macro sampled_queries(settings, columns) %}
    {% set strata = [] %}
    {% for field in settings.sample_by %}
        {% do strata.append(rankmart.stratum(rankmart.query_column(columns, field, 'sample_by'))) %}
    {% endfor %}
    {% if execute and strata and settings.sample_weight %}
        {{ rankmart.refuse('A sample is either stratified or drawn by traffic. Drop ' ~ rankmart.option('sample_by')
            ~ ' or ' ~ rankmart.option('sample_weight') ~ '.', 'settings') }}
    {% endif %}
    {% set stratum = rankmart.joined(strata) if strata else "''" %}
    {% set size = rankmart.sample_size(settings.sample) %}
    {% set draw = rankmart.hash_number("'" ~ settings.seed ~ ":' || query_id") %}
    {% set traffic = rankmart.traffic(columns, settings.sample_weight, 'sample_weight') if settings.sample_weight else none %}

    {% if strata %}
        {{ rankmart.refuse_rows(
            'select count(*) as strata, sum(least(n_queries, ' ~ settings.sample_min ~ ')) as needed from (select count(*) as n_queries from'
            ~ ' (select ' ~ stratum ~ ' as stratum from ' ~ ref('int_rankmart__population') ~ ') as members group by stratum) as strata'
            ~ ' having sum(least(n_queries, ' ~ settings.sample_min ~ ')) > ' ~ size | replace('{population}', 'sum(n_queries)'),
            'A sample of ' ~ settings.sample ~ ' cannot hold ' ~ settings.sample_min ~ ' of each stratum',
            'Raise ' ~ rankmart.option('sample') ~ ', or lower ' ~ rankmart.option('sample_min') ~ '.'
        ) }}
    {% endif %}

    with draws as (
        select
            query_id,
            {{ stratum }} as stratum,
            {%- if traffic %}
            {#- Efraimidis and Spirakis: the earliest of exponential clocks, each ticking at its weight. #}
            -ln(({{ rankmart.as_double(draw) }} + 0.5) / power(2, 52)) / nullif({{ traffic }}, 0) as draw
            {%- else %}
            {{ draw }} as draw
            {%- endif %}
        from population
    ),

    strata as (
        select
            stratum,
            count(*) as n_queries,
            least(count(*), {{ settings.sample_min }}) as minimum,
            {{ size | replace('{population}', 'sum(count(*)) over ()') }} as sample_size
        from draws
        group by stratum
    ),

    {#- Going from the smallest stratum up, each gets the minimum as long as its share of what is left would be less. #}
    {%- set from_here_up = 'over (order by n_queries, stratum rows between current row and unbounded following)' %}
    floors as (
        select
            strata.*,
            (sample_size - sum(minimum) over () + sum(minimum) {{ from_here_up }}) * n_queries
                < minimum * sum(n_queries) {{ from_here_up }} as is_at_minimum
        from strata
    ),

    shares as (
        select
            floors.*,
            cast(sample_size - sum(case when is_at_minimum then minimum else 0 end) over () as bigint) * n_queries as dividend,
            cast(sum(case when is_at_minimum then 0 else n_queries end) over () as bigint) as divisor
        from floors
    ),

    whole_parts as (
        select
            stratum,
            sample_size,
            case when is_at_minimum then minimum else (dividend - mod(dividend, divisor)) / divisor end as whole_part,
            case when is_at_minimum then -1 else mod(dividend, divisor) end as remainder
        from shares
    ),

    quotas as (
        select
            stratum,
            whole_part + case
                when row_number() over (order by remainder desc, {{ rankmart.hash_number("'" ~ settings.seed ~ ":' || stratum") }})
                    <= sample_size - sum(whole_part) over () then 1
                else 0
            end as quota
        from whole_parts
    ),

    places as (
        select
            query_id,
            stratum,
            row_number() over (partition by stratum order by draw, {{ rankmart.byte_order('query_id') }}) as place
        from draws
        where draw is not null
    )

    select places.query_id
    from places
    inner join quotas on places.stratum = quotas.stratum
    where places.place <= quotas.quota
{% endmacro %}


{#- The number to draw, as SQL in which {population} stands for the number of queries. -#}
{% macro sample_size(sample) %}
    {% set match = modules.re.fullmatch('([0-9]+|[0-9]*[.][0-9]+) *(%?)', sample) %}
    {% set number = sample | replace('%', '') | trim | float if match else 0 %}
    {% set is_count = modules.re.fullmatch('[0-9]+', sample) %}
    {% set fraction = number / 100 if '%' in sample else number %}
    {% if execute and (number == 0 or (not is_count and fraction > 1)) %}
        {{ rankmart.refuse(rankmart.option('sample', sample) ~ ' is not a sample size. Give a count (200), a fraction up to 1.0 (0.1) or a percentage (10%).', 'settings') }}
    {% endif %}
    {% set wanted = number | int if is_count else 'greatest(1, floor({population} * ' ~ rankmart.as_double(fraction) ~ ' + 0.5 + 1e-9))' %}
    {{ return('cast(least({population}, ' ~ wanted ~ ') as bigint)') }}
{% endmacro %}
