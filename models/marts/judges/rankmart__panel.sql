{{ config(enabled=rankmart.feature_is_on('judges')) }}

with plain as (
    select * from {{ ref('int_rankmart__plain_panel') }}
),

regressed as (
    select * from {{ ref('int_rankmart__regressed') }}
),

calibrated as (
    {{ rankmart.current_rows(rankmart.python_output('int_rankmart__calibrated'), [ref('int_rankmart__calibration_votes')]) }}
)

select
    plain.query_id,
    plain.doc_id,
    coalesce(calibrated.grade, regressed.grade, plain.grade) as grade,
    plain.n_votes,
    plain.is_unvalidated,
    plain.grade as raw_grade
from plain
left join regressed on plain.query_id = regressed.query_id and plain.doc_id = regressed.doc_id
left join calibrated on plain.query_id = calibrated.query_id and plain.doc_id = calibrated.doc_id
