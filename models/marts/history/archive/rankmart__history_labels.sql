{{ config(enabled=rankmart.feature_is_on('archive')) }}

with new_content as (
    {{ rankmart.contents_not_kept_yet('rankmart__history_labels', 'merged labels') }}
),

labels as (
    select * from {{ ref('rankmart__labels') }}
)

select
    new_content.fingerprint,
    labels.query_id,
    labels.doc_id,
    labels.grade,
    labels.label_source,
    labels.exact_grade,
    labels.judge_grade,
    labels.allowance
from labels
cross join new_content
