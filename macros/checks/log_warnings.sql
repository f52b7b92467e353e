{#- Writes the warnings to dbt's log, which is all that a scheduler shows. They are plain log lines, because --warn-error would
    turn dbt warnings into failures. -#}
{% macro log_warnings(cautions) %}
    {%- if rankmart.is_building() and not rankmart.cli_request() %}
        {%- for row in run_query('select message from ' ~ cautions ~ " where severity = 'warning' or code = 'suites_left_out' order by code, message limit 20").rows %}
            {%- do log('rankmart caution: ' ~ row[0], info=true) %}
        {%- endfor %}
    {%- endif %}
    {{- return('') }}
{% endmacro %}
