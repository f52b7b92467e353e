{{ config(enabled=rankmart.feature_is_on('diagnosis')) }}
{%- set depth = rankmart.settings().depth %}

select
    results.system_name,
    results.query_id,
    results.doc_id,
    results.rank,
    labels.exact_grade,
    cast(row_number() over (
        partition by results.system_name, results.query_id order by labels.exact_grade desc, results.rank
    ) as integer) as best_rank
from (select * from {{ ref('int_rankmart__results') }}) as results
inner join (select * from {{ ref('rankmart__labels') }}) as labels on results.query_id = labels.query_id and results.doc_id = labels.doc_id
{{ 'where results.rank <= ' ~ depth if depth }}
