{#- Selects the rows that a history table had before this build. It cannot use ref(), since the
    history is written after the models that read it. -#}
{% macro kept_rows(name) %}
    {% if not execute %}
        {{ return('select 1 as unknown_yet') }}
    {% endif %}
    {% set node = graph.nodes['model.rankmart.' ~ name] %}
    {% if node.config.materialized != 'rankmart_append' %}
        {{ rankmart.refuse('Your project makes ' ~ name ~ ' a ' ~ node.config.materialized ~ ', which would erase the history.'
            ~ ' In dbt_project.yml, move that +materialized under the name of your own project.', 'settings') }}
    {% endif %}
    {% set table = api.Relation.create(node.database, node.schema, node.alias) %}
    {% if load_relation(table) is not none %}
        {{ return('select * from ' ~ table) }}
    {% endif %}
    {% set columns = {} %}
    {% for column in node.columns.values() %}
        {% do columns.update({column.name: column.data_type}) %}
    {% endfor %}
    {{ return(rankmart.literal_rows(columns)) }}
{% endmacro %}


{#- A condition that holds for the rows that a history table lacks. -#}
{% macro is_not_kept_yet(name, key, expression) %}
    {{ return(expression ~ ' not in (select distinct ' ~ key ~ ' from (' ~ rankmart.kept_rows(name) ~ ') as kept)') }}
{% endmacro %}


{#- Selects fingerprint and input_name for each content of one kind that a history table lacks. -#}
{% macro contents_not_kept_yet(name, input_kind) %}
    select fingerprint, min(input_name) as input_name
    from {{ ref('int_rankmart__contents') }}
    where input_kind = '{{ input_kind }}' and {{ rankmart.is_not_kept_yet(name, 'fingerprint', 'fingerprint') }}
    group by fingerprint
{% endmacro %}
