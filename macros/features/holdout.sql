{#- Whether a query is held out. That depends on its id and the seed alone, so it stays as queries are added. -#}
{% macro is_held_out(query_id) %}
    {% set settings = rankmart.settings() %}
    {% set written = modules.re.findall('^([0-9]*[.]?[0-9]+) *(%?)$', settings.holdout or '0.5') %}
    {% set share = written[0][0] | float / (100 if written[0][1] else 1) if written else 0 %}
    {% if execute and not 0 < share < 1 %}
        {{ rankmart.refuse(rankmart.option('holdout', settings.holdout) ~ ' is not a share of the queries. Write one such as 50% or 0.5.', 'settings') }}
    {% endif %}
    {{ return(rankmart.hash_number("'holdout " ~ settings.seed ~ ":' || " ~ query_id) ~ ' < ' ~ (share * 2 ** 52) | int) }}
{% endmacro %}
