{#- Reduces the grades in `votes` to one for each key: the keys, grade and n_votes. A median is taken
    of the column `of`, and adds exact_grade, which is rounded too unless it may be fractional. -#}
{% macro combined_grades(votes, keys, method, of='grade', may_be_fractional=false) %}
    {% if method == 'majority' %}
        select {{ keys }}, grade, n_votes
        from (
            select
                totals.*,
                {#- Distance from the mean is scaled by n_votes, so that ties are exact. #}
                row_number() over (
                    partition by {{ keys }}
                    order by n_alike desc, abs(grade * n_votes - grade_total), grade
                ) as place
            from (
                select
                    {{ keys }},
                    grade,
                    count(*) as n_alike,
                    cast(sum(count(*)) over (partition by {{ keys }}) as bigint) as n_votes,
                    sum(grade * count(*)) over (partition by {{ keys }}) as grade_total
                from {{ votes }}
                group by {{ keys }}, grade
            ) as totals
        ) as placed
        where place = 1

    {% elif method == 'median' %}
        select
            {{ keys }},
            {{ rankmart.mean_grade() }} as grade,
            max(n_votes) as n_votes,
            {{ rankmart.as_double('avg(' ~ rankmart.as_double('grade') ~ ')' if may_be_fractional else rankmart.mean_grade()) }} as exact_grade
        from (
            select
                {{ keys }},
                {{ of }} as grade,
                row_number() over (partition by {{ keys }} order by {{ of }}) as place,
                count(*) over (partition by {{ keys }}) as n_votes
            from {{ votes }}
        ) as placed
        where 2 * place between n_votes and n_votes + 2
        group by {{ keys }}

    {% else %}
        select
            {{ keys }},
            {{ rankmart.mean_grade() if method == 'mean' else method ~ '(grade)' }} as grade,
            count(*) as n_votes
        from {{ votes }}
        group by {{ keys }}
    {% endif %}
{% endmacro %}


{#- The mean of the grades as a whole number, where a half rounds up. -#}
{% macro mean_grade() %}
    {{ return('cast(floor(' ~ rankmart.as_double('sum(grade)') ~ ' / count(*) + 0.5) as integer)') }}
{% endmacro %}
