{#- Helpers for the two inputs whose columns are the user's own: queries and documents. -#}

{% macro check_unique_ids(relation, id, label) %}
    {% set ids = '(select ' ~ rankmart.as_text(id) ~ ' as id from ' ~ relation ~ ') as ids' %}
    {{ rankmart.refuse_rows(
        'select id from ' ~ ids ~ " where coalesce(id, '') = ''",
        label ~ ' has a null or empty id', 'Fill it in, or filter these rows out.'
    ) }}
    {{ rankmart.refuse_rows(
        'select id from ' ~ ids ~ ' group by id having count(*) > 1',
        label ~ ' repeats an id', 'Keep one row for each.'
    ) }}
{% endmacro %}


{#- Among current files that describe one thing, its own file beats a run or labels that happen
    to carry it, and a later one of its own an earlier. Of the others the earliest counts, so that
    adding a run does not change what judges see, and have them paid again. -#}
{% macro preferred_rows(table, keys, own_kind) %}
    select *
    from (
        select
            described.*,
            row_number() over (
                partition by {{ keys }}
                order by case when input_kind = '{{ own_kind }}' then -input_position else input_position end
            ) as preference
        from ({{ rankmart.stored_rows(table) }}) as described
    ) as ordered
    where preference = 1
{% endmacro %}


{#- The other columns of the loaded queries, each with the type that all its values fit. -#}
{% macro stored_query_fields(table) %}
    {% set fields = {} %}
    {% if rankmart.has_store() and rankmart.can_query(ref('stg_rankmart__inputs')) %}
        {% set found = run_query(
            'select distinct field, value_type from (' ~ rankmart.stored_rows(table) ~ ') as fields order by field'
        ) %}
        {% for field, value_type in found.rows if field not in ('query_id', 'query_text', 'rankmart_is_listed') %}
            {% set kind = {'integer': 'bigint', 'number': 'double'}.get(value_type, 'string') %}
            {% set kinds = [kind, fields.get(field, kind)] %}
            {% do fields.update({field: 'string' if 'string' in kinds else 'double' if 'double' in kinds else kind}) %}
        {% endfor %}
    {% endif %}
    {{ return(fields) }}
{% endmacro %}


{#- Columns as the text of one JSON object. Built by hand, as JSON functions differ everywhere. -#}
{% macro json_object_text(columns) %}
    {% set members = [] %}
    {% for name, column in columns.items() %}
        {% set escaped = 'replace(replace(' ~ rankmart.as_text(column) ~ ", chr(92), chr(92) || chr(92)), '\"', chr(92) || '\"')" %}
        {% do members.append(rankmart.literal(tojson(name) ~ ': "') ~ ' || coalesce(' ~ escaped ~ ", '') || '\"'") %}
    {% endfor %}
    {{ return("'{' || " ~ members | join(" || ', ' || ") ~ " || '}'" if members else rankmart.as_text('null')) }}
{% endmacro %}


{#- Selects doc_id, title, text and fields. It is no model, as a catalogue is large and little of it is read. -#}
{% macro documents() %}
    {%- set relation = rankmart.input_relation('docs') %}
    {%- set stored = rankmart.preferred_rows(source('rankmart', 'docs'), 'doc_id', 'docs') %}
    {%- if relation %}
    {%- set columns = rankmart.input_columns(relation, ['doc_id'], 'rankmart_docs') %}
    {%- do rankmart.check_unique_ids(relation, columns.doc_id, 'rankmart_docs') %}
    select
        {{ rankmart.as_text(columns.pop('doc_id')) }} as doc_id,
        {{ rankmart.as_text(columns.pop('title', 'null')) }} as title,
        {{ rankmart.as_text(columns.pop('text', 'null')) }} as text,
        {{ rankmart.json_object_text(columns) }} as fields
    from {{ relation }}
    {%- elif rankmart.has_store() %}
    select doc_id, title, text, fields
    from ({{ stored }}) as loaded
    {%- else %}
    {{ rankmart.literal_rows({'doc_id': 'string', 'title': 'string', 'text': 'string', 'fields': 'string'}) }}
    {%- endif %}
{% endmacro %}
