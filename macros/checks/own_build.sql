{#- The first model notes which build the tables belong to. The build that started last owns them. -#}

{% macro build_id() %}
    {{ return(rankmart.cli_request().get('build_id') or invocation_id) }}
{% endmacro %}


{#- Returns that note, or none if there is none. -#}
{% macro current_build() %}
    {% set inputs = rankmart.history_table('stg_rankmart__inputs') %}
    {% set found = run_query('select * from ' ~ inputs ~ ' limit 1') if inputs else none %}
    {% set row = dict(zip(found.column_names | map('lower'), found.rows[0])) if found and found.rows else {} %}
    {{ return(row if 'build_id' in row else none) }}
{% endmacro %}


{#- The hook of every model. It stops a build whose tables another build has taken over. It also stops a partial build, such as
    a retry, that would go on with the tables of another suite or date. Where a model is one transaction, a failed check after
    the model undoes it. Elsewhere the check must also come before the model. -#}
{% macro check_own_build(is_before=false) %}
    {% set is_needed = not is_before or (target.type not in ('postgres', 'duckdb') and model.name != 'stg_rankmart__inputs') %}
    {% set build = rankmart.current_build() if rankmart.is_building() and is_needed and not rankmart.compared_evaluation() else none %}
    {% if build and build.build_id != rankmart.build_id() %}
        {% set settings = rankmart.settings() %}
        {% set theirs = 'the suite ' ~ build.suite ~ (' as of ' ~ build.as_of if build.as_of else '') %}
        {% if 'model.rankmart.stg_rankmart__inputs' in selected_resources or 'build_id' in rankmart.cli_request() %}
            {{ rankmart.refuse('Another build, of ' ~ theirs ~ ', started in this schema while this one was running. This build stops, and has'
                ~ ' recorded nothing that it had not finished. Run it again once the other has ended.', 'settings') }}
        {% elif build.suite != settings.suite or (settings.as_of or none) != build.given_as_of and settings.as_of != build.as_of %}
            {{ rankmart.refuse('This build covers only some of rankmart, and the other tables were built for ' ~ theirs
                ~ '. Build again, and select all of package:rankmart.', 'settings') }}
        {% endif %}
    {% endif %}
    {{ return('') }}
{% endmacro %}


{#- The columns by which a result table says which suite, date and evaluation it holds. -#}
{% macro evaluation_columns() -%}
    {%- set settings = ref('rankmart__settings') -%}
    (select max(suite) from {{ settings }}) as suite,
    (select max(as_of_date) from {{ settings }}) as as_of_date,
    (select max(invocation_id) from {{ settings }}) as evaluation_id
{%- endmacro %}
