{#- Ids match only as written. These macros find the inputs that were meant to join, and do not. -#}

{#- An id without what spreadsheets and topic files change: case, leading zeros and a final .0. -#}
{% macro loose_id(id) %}
    {{ return(rankmart.replace_matches('lower(trim(' ~ id ~ '))', '^0+|[.]0+$', '')) }}
{% endmacro %}


{% macro quoted_id(id) %}
    {{ return(rankmart.literal('"') ~ ' || ' ~ id ~ ' || ' ~ rankmart.literal('"')) }}
{% endmacro %}


{#- Selects input_name, system_name, its_id and query_id wherever an input lacks a query of the set,
    and has an id outside the set that is spelt nearly alike. `ids` selects input_name, system_name and query_id. -#}
{% macro misspelt_query_ids(ids) %}
    {%- set population = ref('int_rankmart__population') %}
    select outside.input_name, outside.system_name, outside.query_id as its_id, wanted.query_id
    from (
        select given.*, {{ rankmart.loose_id('given.query_id') }} as loose_id
        from ({{ ids }}) as given
        left join (select query_id from {{ population }}) as members on given.query_id = members.query_id
        where members.query_id is null
    ) as outside
    inner join (select query_id, {{ rankmart.loose_id('query_id') }} as loose_id from {{ population }}) as wanted
        on outside.loose_id = wanted.loose_id
    left join ({{ ids }}) as present
        on outside.input_name = present.input_name and wanted.query_id = present.query_id
    where present.query_id is null
{% endmacro %}


{#- Why two ids that are nearly alike differ, and the way out. -#}
{% macro spelling_advice(id, other) %}
    {{ return('case when lower(trim(' ~ id ~ ')) = lower(trim(' ~ other ~ ')) then '
        ~ rankmart.literal(' Ids match only as written, so give them the same case everywhere.')
        ~ ' when ' ~ rankmart.matches(id, '^[0-9]+([.]0+)?$') ~ ' then ' ~ rankmart.literal(' ' ~ rankmart.numeric_ids_advice())
        ~ ' else ' ~ rankmart.literal(' Ids match only as written, so keep their zeros everywhere.') ~ ' end') }}
{% endmacro %}


{% macro numeric_ids_advice() %}
    {{ return('Ids match only as written. ' ~ ('If they are numbers, read the files with --numeric-ids.' if rankmart.cli_request().get('inputs')
        else 'If they are numbers, cast them alike in your models, or load the files with --numeric-ids.')) }}
{% endmacro %}


{#- A query that only a zero parts from its labels would be left out, and its gate might pass. -#}
{% macro check_query_ids() %}
    {% set labels = "select distinct 'the labels' as input_name, '' as system_name, query_id from " ~ ref('int_rankmart__gold') %}
    {% set query = 'select query_id, its_id from (' ~ rankmart.misspelt_query_ids(labels) ~ ') as misspelt where '
        ~ rankmart.matches('query_id', '^[0-9]+([.]0+)?$') ~ ' order by query_id limit 1' %}
    {% for query_id, its_id in (run_query(query).rows if rankmart.is_building() else []) %}
        {{ rankmart.refuse('The queries have the id "' ~ query_id ~ '" where the labels have "' ~ its_id ~ '", so it would not be scored. '
            ~ rankmart.numeric_ids_advice()) }}
    {% endfor %}
{% endmacro %}


{#- Continues a WITH clause that has `population` and `coverage`. It adds `of_ids`, the cautions on inputs whose query ids or document ids do not join. -#}
{% macro join_cautions() %}
{%- set text, quoted, loose = rankmart.as_text, rankmart.quoted_id, rankmart.loose_id %}
{%- set name_it = rankmart.literal(' Check that both come from one collection, and that each id is read from the right column'
    ~ (' (see --column).' if rankmart.cli_request() else '.')) %}
query_ids as (
    select distinct 'the labels' as input_name, {{ rankmart.as_text('null') }} as system_name, query_id from {{ ref('int_rankmart__gold') }}
    union all
    select system_name as input_name, system_name, query_id from {{ ref('stg_rankmart__lists') }}
    {%- if rankmart.feature_is_on('judges') %}
    union all
    select distinct judge_name as input_name, {{ rankmart.as_text('null') }} as system_name, query_id from {{ ref('stg_rankmart__recorded_votes') }}
    {%- endif %}
),

misspelt as (
    select
        pairs.*,
        count(*) over (partition by input_name) as n_ids,
        row_number() over (partition by input_name order by query_id, its_id) as place
    from ({{ rankmart.misspelt_query_ids('select * from query_ids') }}) as pairs
),

input_sizes as (
    select
        given.input_name,
        given.system_name,
        min(given.query_id) as its_id,
        count(population.query_id) as n_shared,
        count(texts.query_text) as n_texts
    from query_ids as given
    left join population on given.query_id = population.query_id
    left join (select distinct query_text from population) as texts on given.query_id = texts.query_text
    group by given.input_name, given.system_name
),

top_results as (
    select system_name, query_id, doc_id, rank, grade from {{ ref('rankmart__results') }}
),

labels as (
    select query_id, doc_id from {{ ref('rankmart__labels') }}
),

misspelt_docs as (
    select
        results.system_name,
        results.doc_id as its_id,
        labels.doc_id,
        count(*) over (partition by results.system_name) as n_ids,
        row_number() over (partition by results.system_name order by results.doc_id, labels.doc_id) as place
    from top_results as results
    inner join labels on results.query_id = labels.query_id and {{ loose('results.doc_id') }} = {{ loose('labels.doc_id') }}
    where results.grade is null
),

unlabelled_runs as (
    select
        results.system_name,
        results.query_id,
        results.doc_id as its_id,
        examples.doc_id,
        row_number() over (partition by results.system_name order by results.query_id) as place
    from top_results as results
    inner join (select query_id, min(doc_id) as doc_id from labels group by query_id) as examples on results.query_id = examples.query_id
    where results.rank = 1 and results.system_name in (select system_name from coverage where n_gold + n_judge = 0)
),

of_ids as (
    select
        'query_ids_differ' as code, 'warning' as severity, system_name,
        {{ text('n_ids') }} || ' query ids of ' || input_name || ' differ only in spelling from those of the query set, as '
        || {{ quoted('its_id') }} || ' does from ' || {{ quoted('query_id') }} || '.' || {{ rankmart.spelling_advice('its_id', 'query_id') }} as message
    from misspelt
    where place = 1

    union all
    select
        'query_ids_differ', 'warning', system_name,
        'No query id of ' || input_name || ', such as ' || {{ quoted('its_id') }} || ', is in the query set, whose ids are like '
        || {{ quoted('(select min(query_id) from population)') }} || '.'
        || case
            when n_texts > 0 then {{ rankmart.literal(' The first are the texts of those queries. Use the text as the id everywhere'
                ~ (', with --column query_id=NAME for the column that holds it.' if rankmart.cli_request() else '.')) }}
            else {{ name_it }}
        end
    from input_sizes
    where n_shared = 0 and input_name not in (select input_name from misspelt) and (select count(*) from population) > 0

    union all
    select
        'doc_ids_differ', 'warning', system_name,
        {{ text('n_ids') }} || ' results of ' || system_name || ' have a label only under another spelling, as ' || {{ quoted('its_id') }}
        || ' has under ' || {{ quoted('doc_id') }} || '.' || {{ rankmart.spelling_advice('its_id', 'doc_id') }}
    from misspelt_docs
    where place = 1

    union all
    select
        'doc_ids_differ', 'warning', system_name,
        'No top result of ' || system_name || ' has a label. For the query ' || {{ quoted('query_id') }} || ' it has the document '
        || {{ quoted('its_id') }} || ', and the labels have ' || {{ quoted('doc_id') }} || '.' || {{ name_it }}
    from unlabelled_runs
    where place = 1 and system_name not in (select system_name from misspelt_docs)
),
{% endmacro %}
