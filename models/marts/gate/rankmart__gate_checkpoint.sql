{{ config(enabled=rankmart.feature_is_on('gate')) }}

with verdicts as (
    select
        {{ rankmart.as_text("case
            when count(*) = 0 then null
            when " ~ rankmart.count_where("verdict = 'fail'") ~ " > 0 then 'fail'
            when " ~ rankmart.count_where("verdict = 'inconclusive'") ~ " > 0 then 'inconclusive'
            else 'pass'
        end") }} as verdict
    from {{ ref('rankmart__gate') }}
)

select verdicts.*, {{ rankmart.evaluation_columns() }}
from verdicts
where verdicts.verdict is not null
