{{ config(enabled=rankmart.feature_is_on('judges')) }}

with calibrated as (
    {{ rankmart.current_rows(rankmart.python_output('int_rankmart__calibrated'), [ref('int_rankmart__calibration_votes')]) }}
)

select
    applies_to,
    method,
    n_pairs,
    kappa,
    kappa_majority,
    note
from calibrated
where applies_to is not null
