{#- Returns the expression that sends a prompt to a SQL judge, and gives the whole reply as text. -#}
{% macro model_call(judge, prompt) %}
    {% if judge.provider == 'sql' %}
        {{ return(rankmart.as_text(judge.model ~ '(' ~ prompt ~ ')')) }}
    {% elif target.type not in rankmart.sql_providers()[judge.provider].adapters %}
        {{ rankmart.default__rankmart_model_call(judge, prompt) }}
    {% endif %}
    {{ return(adapter.dispatch('rankmart_model_call', 'rankmart')(judge, prompt)) }}
{% endmacro %}

{% macro default__rankmart_model_call(judge, prompt) %}
    {{ rankmart.refuse('The judge ' ~ judge.spec ~ ' calls a function of ' ~ judge.provider ~ ', and this target is ' ~ target.type
        ~ '. Use a judge that this warehouse has, such as sql=SCHEMA.FUNCTION.', 'settings') }}
{% endmacro %}

{% macro snowflake__rankmart_model_call(judge, prompt) -%}
    to_json(ai_complete(
        model => {{ rankmart.literal(judge.model) }},
        prompt => {{ prompt }},
        model_parameters => {'temperature': 0, 'max_tokens': {{ judge.max_tokens }} },
        show_details => true,
        return_error_details => true
    ))
{%- endmacro %}

{% macro spark__rankmart_model_call(judge, prompt) -%}
    to_json(ai_query(
        {{ rankmart.literal(judge.model) }},
        {{ prompt }},
        failOnError => false,
        modelParameters => named_struct('temperature', 0.0, 'max_tokens', {{ judge.max_tokens }})
    ))
{%- endmacro %}

{% macro bigquery__rankmart_model_call(judge, prompt) -%}
    to_json_string(ai.generate(
        {{ prompt }},
        {%- if judge.connection %}
        connection_id => {{ rankmart.literal(judge.connection) }},
        {%- endif %}
        endpoint => {{ rankmart.literal(judge.model) }},
        model_params => json '{{ tojson({'generation_config': {'temperature': 0, 'max_output_tokens': judge.max_tokens} }) }}'
    ))
{%- endmacro %}

{% macro trino__rankmart_model_call(judge, prompt) -%}
    {{ judge.model }}.ai.ai_gen({{ prompt }})
{%- endmacro %}


{#- Returns the statement that calls the judge once for each row of the batch, and adds the replies to the ledger with these other values. -#}
{% macro calls_statement(judge, values, batch) %}
    {{ return(adapter.dispatch('rankmart_calls_statement', 'rankmart')(judge, values, batch)) }}
{% endmacro %}

{% macro default__rankmart_calls_statement(judge, values, batch) %}
    {{ return(rankmart.sql_ledger_insert(dict(values, reply=rankmart.model_call(judge, 'prompt')), batch)) }}
{% endmacro %}

{#- Postgres can catch the error of one row, which then loses no other reply. -#}
{% macro postgres__rankmart_calls_statement(judge, values, batch) %}
    {%- set one_pair = '(select pair.call_id, pair.cache_key, pair.invocation_id) as one_pair' %}
    do $rankmart$
    declare
        pair record;
    begin
        for pair in select * from {{ batch }} loop
            begin
                {{ rankmart.sql_ledger_insert(dict(values, reply=rankmart.model_call(judge, 'pair.prompt')), one_pair) }};
            exception when others then
                {{ rankmart.sql_ledger_insert(dict(values, raised='sqlerrm'), one_pair) }};
            end;
        end loop;
    end
    $rankmart$
{% endmacro %}
