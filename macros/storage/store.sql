{#- The tables of loaded files. They are no dbt sources, since a source in the target's schema counts
    as modified on every other target. The CLI reads this list too. -#}
{% macro store_tables() %}
{{ return({
    'index': ['versions', 'loads', 'selections'],
    'audit': ['draws'],
    'gate': ['attempts'],
    'data': ['results', 'lists', 'votes', 'queries', 'query_fields', 'docs', 'trials', 'scores', 'spans', 'repeated_results',
        'logged_results', 'logged_searches'],
}) }}
{% endmacro %}


{#- `place` has the database and schema of another target's store. -#}
{% macro store_table(name, place=none) %}
    {% set place = place or target %}
    {{ return(rankmart.kept_table(api.Relation.create(place.database or none, place.schema, 'rankmart_store__' ~ name))) }}
{% endmacro %}


{#- The store gets some of its tables only with the first rows for them. -#}
{% macro has_stored(table) %}
    {{ return(execute and load_relation(table) is not none) }}
{% endmacro %}


{#- The store is written only by the CLI, so a project that never loaded a file has none. -#}
{% macro has_store() %}
    {{ return(rankmart.has_stored(rankmart.store_table('selections'))) }}
{% endmacro %}


{#- Selects the named inputs that are current, in each suite. A generation with none has one row, with no load_id. -#}
{% macro current_selections() %}
    select * from (
        select selections.*, max(generation) over (partition by suite) as latest_generation
        from ({{ rankmart.rows_in_current_format(rankmart.store_table('selections'), 'rankmart_store__selections') }}) as selections
    ) as generations
    where generation = latest_generation
{% endmacro %}


{#- The rows of a store table that belong to current inputs, with each input's name. -#}
{% macro stored_rows(table) %}
    select
        input_rows.*,
        inputs.input_kind,
        inputs.input_name,
        inputs.input_position
    from (select * from {{ table }}) as input_rows
    inner join (select * from {{ ref('stg_rankmart__inputs') }}) as inputs
        on input_rows.load_id = inputs.load_id
{% endmacro %}
