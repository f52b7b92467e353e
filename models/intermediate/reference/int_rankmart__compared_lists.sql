{{ config(enabled=rankmart.feature_is_on('reference')) }}

with compared_inputs as (
    select * from {{ ref('int_rankmart__compared_inputs') }}
),

queries as (
    {{ rankmart.compared_contents(
        'rankmart__history_queries', 'scored queries', ['query_id', 'query_text', 'weight_share'],
        'select * from ' ~ ref('rankmart__queries'),
    ) }}
),

results as (
    select * from {{ ref('int_rankmart__compared_results') }}
),

cases as (
    {%- if rankmart.feature_is_on('evals') %}
    {{ rankmart.compared_contents(
        'rankmart__history_cases', 'runs', ['query_id', 'case_digest', 'is_ranking'],
        'select *, n_results is not null as is_ranking from ' ~ ref('stg_rankmart__lists') ~ ' where case_digest is not null',
    ) }}
    {%- else %}
    {{ rankmart.literal_rows({'fingerprint': 'string', 'query_id': 'string', 'case_digest': 'string', 'is_ranking': 'boolean'}) }}
    {%- endif %}
),

lists as (
    select
        results.fingerprint,
        results.query_id,
        min(results.rank) = 0 as is_failed,
        count(results.doc_id) as n_results,
        {{ rankmart.fingerprint(['results.rank', 'results.doc_id']) }} as list_hash
    from results
    where results.repeat_number = 1
    group by results.fingerprint, results.query_id
)

select
    runs.side,
    runs.input_name as system_name,
    runs.fingerprint,
    queries.query_id,
    queries.query_text,
    queries.weight_share,
    coalesce(lists.is_failed, false) as is_failed,
    lists.query_id is null and cases.query_id is null as is_absent,
    case when coalesce(cases.is_ranking, true) then coalesce(lists.n_results, 0) end as n_results,
    case when lists.n_results > 0 or lists.is_failed then lists.list_hash else 'empty' end as list_hash,
    cases.case_digest
from compared_inputs as runs
inner join compared_inputs as query_set on runs.side = query_set.side and query_set.input_kind = 'scored queries'
inner join queries on query_set.fingerprint = queries.fingerprint
left join lists on runs.fingerprint = lists.fingerprint and queries.query_id = lists.query_id
left join cases on runs.fingerprint = cases.fingerprint and queries.query_id = cases.query_id
where runs.input_kind = 'runs' and (cases.query_id is not null or runs.fingerprint not in (select fingerprint from cases))
