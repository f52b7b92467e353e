with usable as (
    select * from {{ ref('rankmart__votes') }}
    where grade is not null
),

combined as (
    {{ rankmart.combined_grades('usable', 'query_id, doc_id', rankmart.settings().aggregate) }}
),

settings as (
    select * from {{ ref('rankmart__settings') }}
)

select
    combined.query_id,
    combined.doc_id,
    case when combined.n_votes >= settings.min_votes then combined.grade end as grade,
    combined.n_votes
from combined
cross join settings
