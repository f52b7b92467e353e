{{ config(enabled=rankmart.feature_is_on('judges')) }}

with plain as (
    select * from {{ ref('int_rankmart__plain_panel') }}
),

calibrated as (
    {{ rankmart.current_rows(rankmart.python_output('int_rankmart__calibrated'), [ref('int_rankmart__calibration_votes')]) }}
)

select
    plain.query_id,
    plain.doc_id,
    {{ 'calibrated' if rankmart.settings().aggregate == 'calibrated' else 'plain' }}.grade,
    plain.n_votes,
    plain.is_unvalidated
from plain
left join calibrated on plain.query_id = calibrated.query_id and plain.doc_id = calibrated.doc_id
