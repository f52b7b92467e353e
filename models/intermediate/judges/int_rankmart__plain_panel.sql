{{ config(enabled=rankmart.feature_is_on('judges')) }}
{%- set aggregate = rankmart.settings().aggregate %}

with usable as (
    select * from {{ ref('rankmart__votes') }}
    where grade is not null
),

combined as (
    {{ rankmart.combined_grades('usable', 'query_id, doc_id', 'majority' if aggregate == 'calibrated' else aggregate) }}
),

unvalidated as (
    select distinct query_id, doc_id from usable
    where not is_validated
),

settings as (
    select * from {{ ref('rankmart__settings') }}
)

select
    combined.query_id,
    combined.doc_id,
    case when combined.n_votes >= settings.min_votes then combined.grade end as grade,
    combined.n_votes,
    unvalidated.doc_id is not null as is_unvalidated
from combined
cross join settings
left join unvalidated on combined.query_id = unvalidated.query_id and combined.doc_id = unvalidated.doc_id
