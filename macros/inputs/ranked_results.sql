{#- Checks a relation of results and ranks it in the one scoring order, as the loader ranks files.
    A query that failed or has no results keeps one row, with no rank. -#}
{% macro ranked_results(relation, label) %}
    {% set columns = rankmart.input_columns(relation, ['system_name', 'query_id', 'doc_id'], label) %}
    {% if rankmart.can_query(relation) and 'score' not in columns and 'rank' not in columns %}
        {{ rankmart.refuse(label ~ ' (' ~ relation ~ ') has neither a score nor a rank column, and a relation has no order of its own. Add one of them.') }}
    {% endif %}

    {% set status = 'coalesce(lower(' ~ rankmart.as_text(columns.get('status', 'null')) ~ "), '')" %}
    {% set typed %}
        select
            {{ rankmart.as_text(columns.system_name) }} as system_name,
            {{ rankmart.as_text(columns.query_id) }} as query_id,
            nullif({{ rankmart.as_text(columns.doc_id) }}, '') as doc_id,
            {{ rankmart.as_double(columns.get('rank', 'null')) }} as stated_rank,
            {{ rankmart.as_double(columns.get('score', 'null')) }} as score,
            {{ status }} as status,
            {{ status }} = 'failed' as is_failed
        from {{ relation }}
    {% endset %}
    {% do rankmart.refuse_rows(
        'select ' ~ columns.system_name ~ ', ' ~ columns.query_id ~ ' from ' ~ relation ~ ' group by 1, 2'
        ~ ' having count(distinct ' ~ rankmart.as_date(columns.data_date) ~ ') > 1',
        label ~ ' has the results of several dates for one query', 'Choose a data_date with ' ~ rankmart.option('as_of') ~ '.'
    ) if 'data_date' in columns %}
    {% do rankmart.check_results(typed, label) %}

    select
        system_name,
        query_id,
        doc_id,
        cast(
            case when not is_failed and doc_id is not null then row_number() over (
                partition by system_name, query_id
                order by
                    {#- Adding 0 turns -0.0 into 0.0. #}
                    coalesce(score + 0, -stated_rank) desc,
                    {{ rankmart.byte_order('doc_id') }} desc
            ) end as integer
        ) as rank,
        score,
        is_failed
    from ({{ typed }}) as typed
{% endmacro %}


{% macro check_results(typed, label) %}
    {% set rows = '(' ~ typed ~ ') as typed' %}
    {{ rankmart.refuse_rows(
        'select system_name, query_id, doc_id from ' ~ rows
        ~ " where coalesce(system_name, '') = '' or coalesce(query_id, '') = '' or (doc_id is null and not is_failed"
        ~ " and (coalesce(score, stated_rank) is not null or status not in ('', 'ok')))",
        label ~ ' has a null or empty id',
        "Fill it in, or filter these rows out. For a query that failed, set status to 'failed'."
        ~ " For one with no results, leave its rank and score null too, with no status but 'ok'."
    ) }}
    {{ rankmart.refuse_rows(
        'select system_name, query_id, doc_id from ' ~ rows ~ ' where not is_failed and doc_id is not null and ('
        ~ 'coalesce(score, stated_rank) is null or ' ~ rankmart.is_nan('coalesce(score, stated_rank)') ~ ')',
        label ~ ' has a result whose score or rank is null or NaN', 'Give it a number, or filter it out.'
    ) }}
    {{ rankmart.refuse_rows(
        'select system_name, query_id from ' ~ rows ~ ' group by system_name, query_id having count(score) not in (0, count(*))'
        ~ ' or ' ~ rankmart.count_where('is_failed') ~ ' not in (0, count(*))'
        ~ ' or ' ~ rankmart.count_where('doc_id is null and not is_failed') ~ ' not in (0, count(*))',
        label ~ ' has a query where only some rows have a null score or doc_id, or only some are marked failed',
        'Give these columns the same values in all of its rows.'
    ) }}
    {{ rankmart.refuse_rows(
        'select system_name, query_id, doc_id from ' ~ rows ~ ' where not is_failed group by system_name, query_id, doc_id having count(doc_id) > 1',
        label ~ ' repeats a document within one query, which would credit it twice', 'Keep one row for each.'
    ) }}
{% endmacro %}
