{{ config(enabled=rankmart.feature_is_on('diagnosis')) }}

with results as (
    select * from {{ ref('rankmart__results') }}
),

fields as (
    select doc_id, 'title' as field, title as field_value, {{ rankmart.normalised_text('title') }} as compared_value
    from {{ ref('rankmart__docs') }}
    union all
    select doc_id, field, field_value, trim(field_value) as compared_value
    from ({{ rankmart.values_to_compare() }}) as named
)

select
    results.system_name,
    results.query_id,
    {{ rankmart.as_text('fields.field') }} as field,
    {{ rankmart.as_text('min(' ~ rankmart.byte_order('fields.field_value') ~ ')') }} as field_value,
    count(*) as n_results,
    min(results.rank) as first_rank
from results
inner join fields on results.doc_id = fields.doc_id
where fields.compared_value <> ''
group by results.system_name, results.query_id, fields.field, fields.compared_value
having count(*) > 1
