{#- Reads the raw replies of SQL judges. Not every warehouse can try to parse JSON without failing, so patterns do the work.
    A reply is a grade only if it holds exactly one JSON object, and that object has exactly one whole-number "grade". -#}

{#- Returns the statement that adds the ledger's row `read` for each unread reply that meets the condition. -#}
{% macro reading_of_replies(condition) %}
    {% set values = {'stage': "'read'"} %}
    {% for name in 'call_id cache_key invocation_id status grade reason error model_version input_tokens output_tokens cost_usd'.split() %}
        {% do values.update({name: name}) %}
    {% endfor %}
    {% set unread = 'select * from (' ~ rankmart.sql_calls([rankmart.sql_ledger()], condition) ~ ") as calls where status = 'unread'" %}
    {{ return(rankmart.sql_ledger_insert(values, '(' ~ rankmart.read_replies(unread) ~ ') as readings')) }}
{% endmacro %}


{#- Selects the status, grade, reason, error, model_version, tokens and cost of each reply that a query selects. -#}
{% macro read_replies(replies) %}
    {%- set matches, once = rankmart.matches, rankmart.computed_once() %}
    {%- set member = ' *"[^"]*" *: *("[^"]*"|[-+.a-zA-Z0-9]+|\\[[^{}]*\\]|[{][^{}]*[}]) *' %}
    {%- set one_object = '^[^{]*[{](' ~ member ~ ',)* *"grade" *: *"?-?[0-9]{1,9}([.]0+)?"? *(,' ~ member ~ ')*,? *[}][^{]*$' %}
    {%- set thinking = '^.*</(think|thinking|reasoning)>' %}

    with simplified as (
        select replies.*, {{ rankmart.simple_json('reply') }} as simple_reply
        from ({{ replies }}) as replies {{ once }}
    ),

    {#- Snowflake may give its details as a text inside its reply. #}
    bodies as (
        select
            simplified.*,
            coalesce(case when provider = 'snowflake' then
                {{ rankmart.simple_json(rankmart.decoded_text(rankmart.text_member('simple_reply', ['value']))) }}
            end, simple_reply) as body
        from simplified {{ once }}
    ),

    {#- A vendor's function, or one that returns a whole chat completion, wraps the model's words in other facts. #}
    wrappers as (
        select
            bodies.*,
            case when provider in ('databricks', 'bigquery') or {{ matches('body', '^ *[{].*"choices" *: *\\[') }} then body end as wrapper,
            case
                when provider in ('databricks', 'bigquery') then {{ rankmart.text_member('body', ['response', 'result']) }}
                else {{ rankmart.text_member('body', ['content', 'messages']) }}
            end as wrapped_words
        from bodies {{ once }}
    ),

    answers as (
        select
            wrappers.*,
            {{ rankmart.replace_matches(
                'case when wrapper is null then body else ' ~ rankmart.simple_json(rankmart.decoded_text('wrapped_words')) ~ ' end', thinking, ''
            ) }} as answer,
            nullif({{ rankmart.number_member('wrapper', ['prompt_tokens', 'prompt_token_count', 'promptTokenCount']) }}, 0) as n_in,
            {{ rankmart.number_member('wrapper', ['completion_tokens', 'candidates_token_count', 'candidatesTokenCount']) }} as n_out,
            {{ rankmart.number_member('wrapper', ['total_tokens', 'total_token_count', 'totalTokenCount']) }} as n_total
        from wrappers {{ once }}
    ),

    graded as (
        select
            answers.*,
            case
                when {{ matches('answer', one_object) }} and not {{ matches('answer', '"grade" *:.*"grade" *:|^[^{]*<(think|thinking|reasoning)>') }}
                    then {{ rankmart.number_member('answer', ['grade']) }}
            end as given_grade,
            {{ rankmart.text_member('answer', ['reason']) }} as given_reason,
            {{ rankmart.text_member('wrapper', ['model', 'model_version', 'modelVersion']) }} as given_version,
            {#- The total also has the tokens of a model's thinking, which are billed as output. #}
            coalesce(n_total - n_in, n_out) as n_billed_out,
            coalesce({{ matches('body', '"error" *: *[{"]|"errorMessage" *: *"|"status" *: *"[^"]') }}, true) as is_error
        from answers {{ once }}
    )

    select
        call_id,
        cache_key,
        invocation_id,
        case
            when given_grade between 0 and 3 then 'ok'
            when given_grade is not null then 'out_of_range'
            when is_error then 'error'
            else 'unreadable'
        end as status,
        given_grade as grade,
        case when given_grade is not null then {{ rankmart.decoded_text('given_reason') }} end as reason,
        case
            when given_grade not between 0 and 3 then 'The grade ' || {{ rankmart.as_text('given_grade') }} || ' is outside 0-3.'
            when given_grade is not null then null
            when is_error then 'The call failed: ' || substr(coalesce(raised, reply, 'the function returned NULL.'), 1, 300)
            else 'The reply is not one JSON object with a "grade": ' || substr(reply, 1, 300)
        end as error,
        replace(given_version, '"', '') as model_version,
        n_in as input_tokens,
        n_billed_out as output_tokens,
        (n_in * input_price + n_billed_out * output_price) / 1e6 as cost_usd
    from graded
{% endmacro %}


{#- The same JSON on one line, and with the quotes and backslashes inside its strings written as \u escapes. A string then ends at the next quote. -#}
{% macro simple_json(text) %}
    {% set literal = rankmart.literal %}
    {{ return('replace(replace(' ~ rankmart.replace_matches(text, '[\\x00-\\x1f]', ' ') ~ ', '
        ~ literal('\\\\') ~ ', ' ~ literal('\\u005c') ~ '), ' ~ literal('\\"') ~ ', ' ~ literal('\\u0022') ~ ')') }}
{% endmacro %}


{#- In simple JSON, the first string under any of these names, with its quotes. -#}
{% macro text_member(json, names) %}
    {% set pattern = '"' ~ names | join('" *: *"[^"]*"|"') ~ '" *: *"[^"]*"' %}
    {{ return(rankmart.replace_matches(rankmart.first_match(json, pattern), '^[^:]*: *', '')) }}
{% endmacro %}


{#- In simple JSON, the first whole number under any of these names. -#}
{% macro number_member(json, names) %}
    {% set pattern = '"' ~ names | join('" *: *"?-?[0-9]{1,12}|"') ~ '" *: *"?-?[0-9]{1,12}' %}
    {{ return('cast(' ~ rankmart.first_match(rankmart.first_match(json, pattern), '-?[0-9]+') ~ ' as bigint)') }}
{% endmacro %}


{#- The text of a JSON string. If it has an escape that some warehouse would refuse, its backslashes are dropped first. -#}
{% macro decoded_text(string) %}
    {% set hex = '[0-9a-fA-F]' %}
    {% set without_pairs = rankmart.replace_matches(string, '\\\\u[dD][89abAB]' ~ hex ~ '{2}\\\\u[dD][c-fC-F]' ~ hex ~ '{2}', ' ') %}
    {% set is_refused = rankmart.matches(without_pairs, '\\\\([^/bfnrtu]|u0000|u[dD][89a-fA-F]|u' ~ hex ~ '{0,3}[^0-9a-fA-F])') %}
    {% set valid = 'case when ' ~ is_refused ~ ' then replace(' ~ string ~ ", chr(92), '') else " ~ string ~ ' end' %}
    {{ return(rankmart.json_member("'{\"text\": ' || " ~ valid ~ " || '}'", 'text')) }}
{% endmacro %}
