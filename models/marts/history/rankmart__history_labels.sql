with new_content as (
    select fingerprint from {{ ref('int_rankmart__contents') }}
    where input_kind = 'merged labels' and {{ rankmart.is_not_kept_yet('fingerprint', 'fingerprint') }}
),

labels as (
    select * from {{ ref('rankmart__labels') }}
)

select
    new_content.fingerprint,
    labels.query_id,
    labels.doc_id,
    labels.grade,
    labels.label_source
from labels
cross join new_content
