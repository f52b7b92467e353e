{{ config(enabled=rankmart.feature_is_on('diagnosis')) }}
{%- set metric = rankmart.diagnosed_metric() %}
{%- set top = metric.k or rankmart.pool_depth(rankmart.settings()) %}
{%- set gain = rankmart.gain_of('exact_grade', rankmart.settings().gain) %}

with losses as (
    select * from {{ ref('int_rankmart__losses') }}
),

returned as (
    select * from {{ ref('int_rankmart__best_orders') }}
),

{#- The documents that could have been shown, with what each would add. #}
candidates as (
    select
        losses.system_name, losses.query_id, labels.doc_id, labels.exact_grade,
        cast(null as integer) as rank, labels.exact_grade as worth
    from losses
    inner join (select * from {{ ref('rankmart__labels') }}) as labels on losses.query_id = labels.query_id
    left join returned
        on losses.system_name = returned.system_name and labels.query_id = returned.query_id and labels.doc_id = returned.doc_id
    where losses.cause in ('no results', 'not returned') and labels.exact_grade > 0 and returned.doc_id is null

    union all

    select
        losses.system_name, losses.query_id, returned.doc_id, returned.exact_grade, returned.rank,
        {{ gain }} * (1 / ln(best_rank + 1) - case when rank <= {{ metric.k or 'rank' }} then 1 / ln(rank + 1) else 0 end) as worth
    from losses
    inner join returned on losses.system_name = returned.system_name and losses.query_id = returned.query_id
    where losses.cause = 'ranked too low' and returned.best_rank < returned.rank and returned.best_rank <= {{ metric.k or 'returned.rank' }}
),

wanted as (
    select * from (
        select
            candidates.*,
            row_number() over (partition by system_name, query_id order by worth desc, {{ rankmart.byte_order('doc_id') }}) as place
        from candidates
    ) as ordered
    where place = 1
),

{#- An unlabelled result above the wanted document may be as good as that document, and then nothing was lost. #}
spans as (
    select
        losses.*,
        wanted.doc_id,
        wanted.exact_grade,
        wanted.rank,
        least(coalesce(wanted.rank - 1, {{ top }}), {{ top }}, coalesce(losses.n_results, 0)) as n_above
    from losses
    left join wanted on losses.system_name = wanted.system_name and losses.query_id = wanted.query_id
),

labelled_above as (
    select spans.system_name, spans.query_id, count(*) as n_labelled
    from spans
    inner join returned on spans.system_name = returned.system_name and spans.query_id = returned.query_id
    where returned.rank <= spans.n_above
    group by spans.system_name, spans.query_id
),

checked as (
    select spans.*, cause is not null and coalesce(labelled_above.n_labelled, 0) < n_above as is_unsure
    from spans
    left join labelled_above on spans.system_name = labelled_above.system_name and spans.query_id = labelled_above.query_id
),

whole as (
    select {{ 'max(value)' if metric.get('is_unbounded') else 'coalesce(max(1), 1)' }} as loss from {{ ref('int_rankmart__best_values') }}
)

select
    checked.system_name,
    checked.query_id,
    {{ rankmart.as_text(rankmart.literal(metric.metric)) }} as metric,
    checked.value,
    checked.ranking_loss,
    checked.retrieval_loss,
    {{ rankmart.as_text('checked.cause') }} as cause,
    checked.is_unsure,
    {#- A searcher who finds nothing good has lost everything, however well the poor results are ordered. #}
    case
        when checked.cause = 'nothing good known' and not checked.is_unsure then whole.loss
        when checked.cause = 'no results' then whole.loss
        else checked.ranking_loss + checked.retrieval_loss
    end as loss,
    checked.doc_id,
    {{ rankmart.as_double('checked.exact_grade') }} as doc_grade,
    checked.rank as doc_rank
from checked
cross join whole
