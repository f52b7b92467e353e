{#- How the possible error of judges reaches an estimate. docs/statistics.md has the method. -#}

{#- The fewest human grades that can validate a judge, calibrate it or give it a kappa. -#}
{% macro fewest_checked_pairs() %}
    {{ return(30) }}
{% endmacro %}


{#- The allowance for a validated judge: how far it may move a metric if it labelled every result. -#}
{% macro least_allowance() %}
    {{ return('0.05e0') }}
{% endmacro %}


{#- Selects the labels as the validated judges alone would give them, for the queries that have a judge's label.
    Their raw votes replace gold too, so that their leniency touches every system alike. -#}
{% macro labels_by_judges(labels) %}
    select query_id, doc_id, coalesce(judge_grade, exact_grade) as exact_grade
    from {{ labels }}
    where
        (judge_grade is not null or allowance = 0)
        and query_id in (select query_id from {{ labels }} where allowance > 0)
{% endmacro %}


{#- Selects the CTE `observations` with each list's allowance, and its value by the judges alone. An audit replaces both. -#}
{% macro with_judge_error(weights, judged_values) %}
    select
        observations.*,
        case when basis = 'labels' then coalesce(listed.allowance, 0) else 0 end as allowance,
        coalesce(judged.value, 0) as judged_value
    from observations
    left join (
        select system_name, metric, query_id, cast(sum(allowance) as bigint) as allowance from {{ weights }}
        where doc_id is not null
        group by system_name, metric, query_id
    ) as listed
        on observations.system_name = listed.system_name and observations.metric = listed.metric and observations.query_id = listed.query_id
    left join ({{ judged_values }}) as judged
        on observations.system_name = judged.system_name and observations.metric = judged.metric and observations.query_id = judged.query_id
{% endmacro %}


{#- Joins `shared` to the observations `own` and `other`. It has the allowance for the judged results that both
    lists hold, whose errors cancel. `condition` narrows the pairs of systems, as `ours` and `theirs`. -#}
{% macro join_shared_allowance(weights, condition) %}
    left join (
        select
            ours.system_name, theirs.system_name as other_name, ours.metric, ours.query_id,
            cast(sum(least(ours.allowance, theirs.allowance)) as bigint) as allowance
        from (select * from {{ weights }} where doc_id is not null) as ours
        inner join (select * from {{ weights }} where doc_id is not null) as theirs
            on ours.metric = theirs.metric and ours.query_id = theirs.query_id and ours.doc_id = theirs.doc_id
        where {{ condition }}
        group by ours.system_name, theirs.system_name, ours.metric, ours.query_id
    ) as shared
        on
            own.system_name = shared.system_name and other.system_name = shared.other_name
            and own.metric = shared.metric and own.query_id = shared.query_id
{% endmacro %}


{#- The columns allowance and judge_shift of a sample. The shift is how far the delta moves if the judges alone decide.
    It is capped by the share of the lists that they labelled, so they cannot overrule a query that people have graded. -#}
{% macro judge_error_columns(statistic) %}
    {%- set billionths = 'own.allowance' if statistic == 'mean'
        else 'greatest(greatest(own.allowance, other.allowance) - coalesce(shared.allowance, 0), 0)' %}
    {%- set allowance = rankmart.as_double(billionths) ~ ' / 1e9 * coalesce(own.highest, greatest(own.value, 1))' %}
    {%- set cap = allowance ~ ' / ' ~ rankmart.least_allowance() %}
    {{ allowance }} as allowance,
    {%- if statistic == 'mean' %}
    {{ rankmart.as_double('0') }} as judge_shift
    {%- else %}
    greatest(least(own.judged_value - other.judged_value - (own.value - other.value), {{ cap }}), 0 - {{ cap }}) as judge_shift
    {%- endif %}
{%- endmacro %}
