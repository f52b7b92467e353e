{{ config(enabled=rankmart.feature_is_on('changes')) }}

with {{ rankmart.paired_results() }}

select
    system_name,
    baseline_name,
    query_id,
    doc_id,
    {{ rankmart.as_text("case
        when baseline_rank is null then 'entered'
        when rank is null then 'left'
        when rank < baseline_rank then 'up'
        else 'down'
    end") }} as movement,
    rank,
    baseline_rank,
    grade,
    label_source
from paired_results
where coalesce(rank <> baseline_rank, true)
