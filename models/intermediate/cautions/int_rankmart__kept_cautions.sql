{%- set given, caution = rankmart.settings(), rankmart.caution %}
{%- set columns = rankmart.population_columns() %}
{#- The CLI says what it has kept or left out of the last evaluation. #}
{%- set lists = dict(
    rankmart.cli_request().get('notes', {}),
    private_doc_columns=rankmart.private_doc_columns() if rankmart.feature_is_on('pool') else [],
    private_query_columns=columns | reject('in', ['query_id', 'normalised_text', 'weight', 'sampled_by_traffic'])
    | reject('in', rankmart.published_query_columns(given, columns)) | list if rankmart.feature_is_on('dashboard') else [],
) %}

with votes as (
    {%- for kind in ['qrels', 'audit'] %}
    {{ 'union all' if not loop.first }}
    select '{{ kind }}' as input_kind, votes.* from ({{ rankmart.given_votes(kind) }}) as votes
    {%- endfor %}
),

corrections as (
    select inputs.source_file, count(*) as n_pairs
    from (
        select distinct later.input_position, later.query_id, later.doc_id, later.rater
        from (select * from votes where is_corrected) as earlier
        inner join votes as later
            on
                earlier.input_kind = later.input_kind and earlier.query_id = later.query_id and earlier.doc_id = later.doc_id
                and earlier.rater = later.rater and earlier.is_final = later.is_final
        where not later.is_corrected and earlier.exact_grade <> later.exact_grade
    ) as changed
    inner join (select * from {{ ref('rankmart__inputs') }}) as inputs on changed.input_position = inputs.input_position
    group by inputs.source_file
)

select {{ caution('grades_corrected') }} from corrections
{%- for code, names in lists.items() if names %}
union all
select {{ caution(code) }} from (select {{ rankmart.literal(names | join(', ')) }} as names) as listed
{%- endfor %}
