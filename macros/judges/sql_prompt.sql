{#- Builds a SQL judge's prompt. The texts are joined to the template and never substituted into it, so a
    placeholder inside a document stays text. -#}

{#- Returns the expression for the prompt. It reads query_text and language, and the columns that `document_fields(names)` selects. -#}
{% macro sql_prompt(judge, names) %}
    {% set words, guidelines = rankmart.judge_prompts(), rankmart.settings().guidelines %}
    {% set opening = [words.instructions ~ words.answers.pointwise] + ([words.guidelines ~ guidelines] if guidelines else []) %}
    {% set values = {
        'language': rankmart.language_name('language'),
        'query': "'<query>' || " ~ rankmart.as_data('trim(query_text)', words.max_query_chars) ~ " || '</query>'",
        'document': "'<document>' || chr(10) || " ~ rankmart.as_data(rankmart.shown_document(judge, names), judge.max_chars) ~ " || '</document>'",
    } %}
    {% set parts = [rankmart.literal(opening | join('\n\n') ~ '\n\n')] %}
    {% for part in modules.re.split('[{](\\w+)[}]', words.templates[judge.template] | join('\n')) %}
        {% do parts.append(rankmart.literal(part) if loop.index is odd else values[part]) %}
    {% endfor %}
    {{ return(parts | join('\n|| ')) }}
{% endmacro %}


{#- The judge's fields, one on each line. The text comes last, so that a cut falls on it. -#}
{% macro shown_document(judge, names) %}
    {% set lines = [] %}
    {% for name in ['title'] + judge.fields | reject('in', ['title', 'text']) | list + ['text'] if name in judge.fields %}
        {% set label = '' if name in ('title', 'text') else rankmart.literal(name ~ ': ') ~ ' || ' %}
        {% do lines.append('coalesce(' ~ label ~ 'nullif(trim(field_' ~ names.index(name) ~ "), '') || chr(10), '')") %}
    {% endfor %}
    {{ return(lines | join(' || ')) }}
{% endmacro %}


{#- A user's text, cut to a length, and unable to close the tag around it. -#}
{% macro as_data(text, max_chars) %}
    {{ return('replace(substr(' ~ text ~ ', 1, ' ~ max_chars ~ "), '<', '&lt;') || case when length(" ~ text ~ ') > ' ~ max_chars ~ " then ' [cut]' else '' end") }}
{% endmacro %}


{% macro language_name(code) -%}
    case {{ rankmart.replace_matches(code, '[-_].*', '') }}
        {%- for short, name in rankmart.judge_prompts().languages.items() %} when '{{ short }}' then '{{ name }}'{% endfor %}
        else {{ rankmart.as_data('coalesce(' ~ code ~ ", 'not known')", 40) }}
    end
{%- endmacro %}


{#- Selects doc_id, and the named columns of the documents as field_0, field_1 and so on. -#}
{% macro document_fields(names) %}
    {%- set relation = rankmart.input_rows('docs') %}
    {%- set stored = rankmart.preferred_rows(rankmart.store_table('docs'), 'doc_id', 'docs') %}
    {%- set others = names | reject('in', ['title', 'text']) | list %}
    {%- set texts = {} %}
    {%- if relation %}
        {%- set columns = rankmart.input_columns(relation, ['doc_id'] + others, 'rankmart_docs') %}
        {%- for name in ['doc_id'] + names if name in columns %}
            {%- do texts.update(rankmart.columns_as_text(relation, {name: columns[name]})) %}
        {%- endfor %}
    {%- elif rankmart.has_store() %}
        {%- set relation = '(' ~ stored ~ ') as loaded' %}
        {%- do texts.update({'doc_id': 'doc_id', 'title': 'title', 'text': 'text'}) %}
        {%- for name in others %}
            {%- do texts.update({name: rankmart.json_member('fields', name)}) %}
            {%- do rankmart.refuse_rows(
                'select max(' ~ rankmart.literal(name) ~ ') as field from ' ~ relation ~ ' having count(*) > 0 and count(' ~ texts[name] ~ ') = 0',
                'No document has a field that a judge is to see', 'Check its spelling.'
            ) %}
        {%- endfor %}
    {%- endif %}
    select
        {{ texts.get('doc_id', rankmart.as_text('null')) }} as doc_id
        {%- for name in names %},
        {{ texts.get(name, rankmart.as_text('null')) }} as field_{{ loop.index0 }}
        {%- endfor %}
    {{ 'from ' ~ relation if relation else '' }}
{% endmacro %}
