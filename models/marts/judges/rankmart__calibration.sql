{{ config(enabled=rankmart.feature_is_on('judges')) }}

with calibrated as (
    {{ rankmart.current_rows(rankmart.python_output('int_rankmart__calibrated'), [ref('int_rankmart__calibration_votes')]) }}
),

regressed as (
    select {{ rankmart.count_where('is_gap') }} as n_gaps, max(n_gold) as n_gold from {{ ref('int_rankmart__regressed') }}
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

union all

select 'all queries', 'regression', n_gaps, null, null, {{ rankmart.sentence('calibration/regression') }}
from regressed
where n_gold is not null and (select count(*) from calibrated) = 0
