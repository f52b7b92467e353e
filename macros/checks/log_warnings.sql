{#- A scheduler shows only dbt's log, so the warnings that the CLI would print go there.
    They are no dbt warnings, which --warn-error would turn into failures. -#}
{% macro log_warnings(cautions) %}
    {%- if rankmart.is_building() and not rankmart.cli_request() %}
        {%- for row in run_query('select message from ' ~ cautions ~ " where severity = 'warning' or code = 'suites_left_out' order by code, message limit 20").rows %}
            {%- do log('rankmart caution: ' ~ row[0], info=true) %}
        {%- endfor %}
    {%- endif %}
    {{- return('') }}
{% endmacro %}
