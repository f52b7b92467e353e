{#- Stops the build. The CLI finds the message by its two markers and prints it alone. -#}
{% macro refuse(message, about='input') %}
    {{ exceptions.raise_compiler_error('[rankmart ' ~ about ~ '] ' ~ message ~ ' [/rankmart]') }}
{% endmacro %}


{#- Whether upstream tables exist and hold real rows, so that a model may query them. -#}
{% macro is_building() %}
    {{ return(execute and flags.WHICH in ('run', 'build', 'retry') and not flags.EMPTY) }}
{% endmacro %}


{#- Whether dbt's --sample has cut the user's models to a window of time. dbt does not put it in `flags`. -#}
{% macro is_dbt_sample() %}
    {{ return(execute and invocation_args_dict.get('sample') is not none) }}
{% endmacro %}


{#- Refuses when the query finds rows, and shows the first few. Checks run inside the models,
    not as tests, so that `dbt run` cannot publish a number from bad rows either. -#}
{% macro refuse_rows(query, cause, fix) %}
    {% if rankmart.is_building() %}
        {% set found = run_query(query ~ ' limit 3') %}
        {% set examples = [] %}
        {% for row in found.rows %}
            {% set cells = [] %}
            {% for name, cell in zip(found.column_names, row) %}
                {% do cells.append(name | lower ~ ' ' ~ ('null' if cell is none else cell)) %}
            {% endfor %}
            {% do examples.append(cells | join(', ')) %}
        {% endfor %}
        {% if examples %}
            {{ rankmart.refuse(cause ~ ' (' ~ examples | join('; ') ~ '). ' ~ fix) }}
        {% endif %}
    {% endif %}
{% endmacro %}
