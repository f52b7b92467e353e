{#- Returns a history table, or none while it does not exist. `is_productions` asks for the table of the state that dbt defers
    to. -#}
{% macro history_table(name, is_productions=false) %}
    {% set node = graph.nodes.get('model.rankmart.' ~ name) %}
    {% set place = node and (node.get('defer_relation') if is_productions else node) %}
    {% set table = place and rankmart.kept_table(api.Relation.create(place.database, place.schema, place.alias)) %}
    {{ return(table if table and load_relation(table) is not none else none) }}
{% endmacro %}


{#- Selects the rows that a history table had before this build. It cannot use ref(), since the
    history is written after the models that read it. -#}
{% macro kept_rows(name, is_productions=false) %}
    {% if not execute %}
        {{ return('select 1 as unknown_yet') }}
    {% endif %}
    {% set node = graph.nodes['model.rankmart.' ~ name] %}
    {% if node.config.materialized != 'rankmart_append' %}
        {{ rankmart.refuse('Your project makes ' ~ name ~ ' a ' ~ node.config.materialized ~ ', which would erase the history.'
            ~ ' In dbt_project.yml, move that +materialized under the name of your own project.', 'settings') }}
    {% endif %}
    {% set table = rankmart.history_table(name, is_productions) %}
    {{ return(rankmart.rows_in_current_format(table, name) if table else rankmart.no_rows_of(node)) }}
{% endmacro %}


{#- Selects a history table's rows, including those of this build. In rankmart's own runner, this build's rows are still in a
    draft. -#}
{% macro rows_so_far(name) %}
    {% set built = ref(name) %}
    {% set kept = rankmart.history_table(name) if execute else none %}
    {% if not kept or kept.identifier == built.identifier and kept.database == built.database %}
        {{ return('select * from ' ~ built) }}
    {% endif %}
    {% set columns = graph.nodes['model.rankmart.' ~ name].columns | join(', ') %}
    {{ return('select ' ~ columns ~ ' from (' ~ rankmart.kept_rows(name) ~ ') as kept union all select ' ~ columns ~ ' from ' ~ built) }}
{% endmacro %}


{#- Whether dbt defers to another environment, whose history then holds the reference. -#}
{% macro defers_history() %}
    {% set node = graph.nodes['model.rankmart.rankmart__evaluations'] if execute else {} %}
    {% set theirs = node.get('defer_relation') %}
    {% if not theirs or rankmart.compared_evaluation() or rankmart.cli_request().get('is_reference_imported') %}
        {{ return(false) }}
    {% endif %}
    {{ return([theirs.database, theirs.schema, theirs.alias] != [node.database, node.schema, node.alias]) }}
{% endmacro %}


{#- Selects from the history in which a reference is looked for. -#}
{% macro reference_rows(name) %}
    {{ return(rankmart.kept_rows(name, rankmart.defers_history())) }}
{% endmacro %}


{#- The database and schema of the store that goes with that history, as its last build recorded them. -#}
{% macro reference_store() %}
    {% set settings = rankmart.defers_history() and rankmart.history_table('rankmart__settings', true) %}
    {% for row in (run_query('select request from ' ~ settings).rows if settings else []) %}
        {{ return(fromjson(row[0])) }}
    {% endfor %}
    {{ return(none) }}
{% endmacro %}


{#- A condition that holds for the rows that a history table lacks. -#}
{% macro is_not_kept_yet(name, key, expression) %}
    {{ return(expression ~ ' not in (select distinct ' ~ key ~ ' from (' ~ rankmart.kept_rows(name) ~ ') as kept)') }}
{% endmacro %}


{#- A condition that holds for the rows whose fingerprint is among those that a query selects. It lists them
    as constants, so that the warehouse reads only those rows of a large history table. -#}
{% macro has_fingerprint_of(query) %}
    {% set fingerprints = run_query(query).rows | map('first') | select | list if rankmart.is_building() else [] %}
    {{ return('fingerprint in ' ~ (rankmart.literal_list(fingerprints) if fingerprints else '(' ~ query ~ ')')) }}
{% endmacro %}


{#- Selects fingerprint and input_name for each content of one kind that a history table lacks. -#}
{% macro contents_not_kept_yet(name, input_kind) %}
    select fingerprint, min(input_name) as input_name
    from {{ ref('int_rankmart__contents') }}
    where input_kind = '{{ input_kind }}' and fingerprint not in (
        select distinct fingerprint from ({{ rankmart.kept_rows(name) }}) as kept
        where {{ rankmart.has_fingerprint_of('select fingerprint from ' ~ ref('int_rankmart__contents')) }}
    )
    group by fingerprint
{% endmacro %}
