{{ config(enabled=rankmart.feature_is_on('judges')) }}

with gold as (
    select * from {{ ref('int_rankmart__gold') }}
    where query_id in (select query_id from {{ ref('rankmart__queries') }})
),

panel as (
    select * from {{ ref('rankmart__panel') }}
    where grade is not null and not is_unvalidated
),

top_pairs as (
    select distinct query_id, doc_id from ({{ rankmart.results_to_label() }}) as top_results
),

errors as (
    select panel.grade - greatest(gold.grade, 0) as error, top_pairs.doc_id is not null as is_top
    from gold
    left join panel on gold.query_id = panel.query_id and gold.doc_id = panel.doc_id
    left join top_pairs on gold.query_id = top_pairs.query_id and gold.doc_id = top_pairs.doc_id
),

measured as (
    select
        {#- The most that the panel's mean error can plausibly be, as a share of the scale from 0 to 3. #}
        (abs({{ rankmart.exact_mean('error') }}) + 2 * sqrt(
            greatest({{ rankmart.covariance('error', 'error') }}, 0) / nullif(count(error), 0)
        )) / 3 as largest_bias,
        {{ rankmart.share(rankmart.count_where('is_top and error is null'), rankmart.count_where('is_top')) }} as unvoted_share
    from errors
)

{#- Where the panel has not voted on a top gold result, its votes cannot be compared on both sides. #}
select
    least(
        greatest(coalesce(largest_bias, 1), {{ rankmart.least_allowance() }})
        + {{ rankmart.least_allowance() }} * coalesce(unvoted_share, 0),
        1
    ) as allowance
from measured
