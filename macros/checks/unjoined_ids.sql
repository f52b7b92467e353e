{#- Ids match only as written. These macros find the inputs that were meant to join, and do not. -#}

{#- An id without what spreadsheets and topic files change: case, leading zeros and a final .0. -#}
{% macro loose_id(id) %}
    {{ return(rankmart.replace_matches('lower(trim(' ~ id ~ '))', '^0+|[.]0+$', '')) }}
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


{#- Words why two ids that are nearly alike differ, and how to fix that. -#}
{% macro spelling_advice(id, other) %}
    {{ return('case when lower(trim(' ~ id ~ ')) = lower(trim(' ~ other ~ ')) then '
        ~ rankmart.literal(' Ids match only as written, so give them the same case everywhere.')
        ~ ' when ' ~ rankmart.matches(id, '^[0-9]+([.]0+)?$') ~ ' then ' ~ rankmart.literal(' ' ~ rankmart.numeric_ids_advice())
        ~ ' else ' ~ rankmart.literal(' Ids match only as written, so keep their zeros everywhere.') ~ ' end') }}
{% endmacro %}


{% macro numeric_ids_advice() %}
    {{ return('Ids match only as written. ' ~ ('If they are numbers, read the files with --numeric-ids.' if rankmart.cli_request().get('inputs')
        else 'If they are numbers, cast them the same way in your models, or load the files with --numeric-ids.')) }}
{% endmacro %}


{#- Refuses query ids that differ from those of the labels only by leading zeros. Such queries would be left out, and the gate
    might pass. -#}
{% macro check_query_ids() %}
    {% set labels = "select distinct 'the labels' as input_name, '' as system_name, query_id from " ~ ref('int_rankmart__gold') %}
    {% set query = 'select query_id, its_id from (' ~ rankmart.misspelt_query_ids(labels) ~ ') as misspelt where '
        ~ rankmart.matches('query_id', '^[0-9]+([.]0+)?$') ~ ' order by query_id limit 1' %}
    {% for query_id, its_id in (run_query(query).rows if rankmart.is_building() else []) %}
        {{ rankmart.refuse('The queries have the id "' ~ query_id ~ '" where the labels have "' ~ its_id ~ '", so it would not be scored. '
            ~ rankmart.numeric_ids_advice()) }}
    {% endfor %}
{% endmacro %}
