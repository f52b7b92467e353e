{{ config(enabled=rankmart.feature_is_on('judges')) }}

with matchups as (
    select * from {{ ref('int_rankmart__matchups') }}
),

live as (
    select * from {{ rankmart.python_output('int_rankmart__live_answers') }}
    where purpose = 'pairwise'
),

live_judges as (
    {{ rankmart.live_judges(rankmart.settings().pairwise_judge, 'live') }}
),

both_orders as (
    select
        judge_spec,
        subject_id as system_name,
        query_id,
        content_hash,
        {{ rankmart.count_where('winner = shown_as') }} as n_for,
        {{ rankmart.count_where("winner = 'tie'") }} as n_tie,
        {{ rankmart.count_where("winner not in (shown_as, 'tie')") }} as n_against,
        coalesce(min(nullif(status, 'ok')), 'ok') as status,
        min(case when status <> 'ok' then reason end) as error,
        min(case when shown_as = 'first' then reason end) as reason,
        min(case when shown_as = 'second' then reason end) as reason_swapped
    from live
    group by judge_spec, subject_id, query_id, content_hash
)

select
    live_judges.judge_name,
    matchups.system_name,
    matchups.baseline_name,
    matchups.query_id,
    case
        when matchups.is_identical or both_orders.n_tie = 2 then 'tie'
        when both_orders.n_for = 2 then 'win'
        when both_orders.n_against = 2 then 'loss'
        when both_orders.status = 'ok' then 'inconsistent'
    end as outcome,
    case when matchups.is_identical then 'ok' else coalesce(both_orders.status, 'pending') end as status,
    matchups.is_identical,
    live_judges.judge_kind,
    coalesce(both_orders.error, both_orders.reason) as reason,
    both_orders.reason_swapped
from matchups
cross join live_judges
left join both_orders
    on
        live_judges.judge_spec = both_orders.judge_spec
        and matchups.system_name = both_orders.system_name
        and matchups.query_id = both_orders.query_id
        and matchups.content_hash = both_orders.content_hash
