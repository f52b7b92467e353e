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


{#- Selects one description of each query or document. Its own file wins over a run or labels that happen to carry it, and a
    later file of its own wins over an earlier one. Among the others the earliest wins, so that adding a run does not change
    what judges see, which would have to be paid for again. -#}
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


{#- Texts as the text of one JSON object. Built by hand, as JSON functions differ everywhere. -#}
{% macro json_object_text(columns) %}
    {% set members = [] %}
    {% for name, column in columns.items() %}
        {% set escaped = 'replace(replace(' ~ column ~ ", chr(92), chr(92) || chr(92)), '\"', chr(92) || '\"')" %}
        {% do members.append(rankmart.literal(tojson(name) ~ ': "') ~ ' || coalesce(' ~ escaped ~ ", '') || '\"'") %}
    {% endfor %}
    {{ return("'{' || " ~ members | join(" || ', ' || ") ~ " || '}'" if members else rankmart.as_text('null')) }}
{% endmacro %}


{#- Selects doc_id, title, text and fields. This is a macro and not a model, because a catalogue is large and little of it is
    read. The fields are those that the user has named. Judging takes all fields and then leaves out the unnamed ones itself,
    because the ledger may hold an answer that was given on all of them. -#}
{% macro documents(for_judging=false) %}
    {%- set relation = rankmart.input_rows('docs') %}
    {%- set stored = rankmart.preferred_rows(rankmart.store_table('docs'), 'doc_id', 'docs') %}
    {%- set named = rankmart.settings().doc_column %}
    {%- set wanted = named | map('lower') | list or ([] if for_judging else ['title', 'text']) %}
    {%- set texts = {} %}
    {%- if relation %}
    {%- set columns = rankmart.input_columns(relation, ['doc_id'] + (wanted if named else []), 'rankmart_docs') %}
    {%- do rankmart.check_unique_ids(relation, columns.doc_id, 'rankmart_docs') %}
    {%- for name, column in columns.items() if name != 'doc_id' and name in (wanted or columns) %}
        {%- do texts.update({name: column}) %}
    {%- endfor %}
    {%- set texts = rankmart.columns_as_text(relation, texts) %}
    select
        {{ rankmart.as_text(columns.doc_id) }} as doc_id,
        {{ texts.pop('title', rankmart.as_text('null')) }} as title,
        {{ texts.pop('text', rankmart.as_text('null')) }} as text,
        {{ rankmart.json_object_text(texts) }} as fields
    from {{ relation }}
    {%- elif rankmart.has_store() %}
    {%- for name in named if name | lower not in ('doc_id', 'title', 'text') %}
        {%- do texts.update({name: rankmart.json_member('fields', name)}) %}
    {%- endfor %}
    select
        doc_id,
        {%- for name in ['title', 'text'] %}
        {{ name if not wanted or name in wanted else rankmart.as_text('null') }} as {{ name }},
        {%- endfor %}
        {{ rankmart.json_object_text(texts) if wanted else 'fields' }} as fields
    from ({{ stored }}) as loaded
    {%- else %}
    {{ rankmart.literal_rows({'doc_id': 'string', 'title': 'string', 'text': 'string', 'fields': 'string'}) }}
    {%- endif %}
{% endmacro %}


{#- The columns of the documents that are left out because none was named. In a file, the first documents stand for all. -#}
{% macro private_doc_columns() %}
    {% set relation, stored = rankmart.input_rows('docs'), rankmart.stored_rows(rankmart.store_table('docs')) %}
    {% set names = [] %}
    {% if rankmart.settings().doc_column or not rankmart.is_building() %}
        {{ return([]) }}
    {% elif relation %}
        {% do names.extend(rankmart.input_columns(relation, [], 'rankmart_docs')) %}
    {% elif rankmart.has_store() %}
        {% for row in run_query('select fields from (' ~ stored ~ ') as docs where fields is not null order by doc_id limit 200').rows %}
            {% do names.extend(fromjson(row[0]) if row[0] is string else row[0]) %}
        {% endfor %}
    {% endif %}
    {{ return(names | reject('in', ['doc_id', 'title', 'text']) | unique | sort) }}
{% endmacro %}
