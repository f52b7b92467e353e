{{ config(enabled=rankmart.feature_is_on('diagnosis')) }}

select
    system_name,
    cause,
    count(*) as n_queries,
    {{ rankmart.count_where('is_unsure') }} as n_unsure,
    {{ rankmart.exact_sum('loss_share') }} as loss_share
from {{ ref('int_rankmart__stakes') }}
where cause is not null
group by system_name, cause
