{{ config(enabled=rankmart.feature_is_on('evals')) }}

with rankings as (
    select
        system_name,
        query_id,
        repeat_number,
        min(repeat_number) over (partition by system_name, query_id) as first_repeat
    from {{ ref('rankmart__cases') }}
    where status = 'ok' and n_results is not null
),

results as (
    {{ rankmart.eval_rows(rankmart.store_table('repeated_results'), {
        'query_id': 'string', 'repeat_number': 'integer', 'rank': 'integer', 'doc_id': 'string',
    }) }}
)

select
    rankings.system_name,
    rankings.query_id,
    rankings.repeat_number,
    coalesce(results.rank, 0) as rank,
    results.doc_id
from rankings
left join results
    on
        rankings.system_name = results.system_name
        and rankings.query_id = results.query_id
        and rankings.repeat_number = results.repeat_number
where rankings.repeat_number > rankings.first_repeat
