{{ config(enabled=rankmart.feature_is_on('judges')) }}
{%- set mean, sum = rankmart.exact_mean, rankmart.exact_sum %}

with pairs as (
    select
        query_id,
        doc_id,
        {{ mean('case when not is_gold then grade end') }} as vote,
        max(majority_grade) as majority_grade,
        max(case when is_gold then grade end) as gold_grade
    from (select * from {{ ref('int_rankmart__calibration_votes') }}) as votes
    group by query_id, doc_id
    having count(votes.majority_grade) > 0
),

queries as (
    select query_id, count(*) as n_gold, {{ mean('vote') }} as mean_vote, {{ mean('gold_grade') }} as mean_grade
    from pairs
    where gold_grade is not null
    group by query_id
),

{#- The slope comes from differences within a query, since each query's rater has a bar of their own.
    The slope over all pairs gets a tenth of the weight, and decides where no query has two gold pairs. #}
fit as (
    select
        count(*) as n_gold,
        min(gold_grade) as lowest_grade,
        {{ mean('vote') }} as mean_vote,
        {{ mean('gold_grade') }} as mean_grade,
        ({{ mean('(vote - mean_vote) * (gold_grade - mean_grade)') }} + 0.1 * {{ rankmart.covariance('vote', 'gold_grade') }})
        / nullif({{ mean('power(vote - mean_vote, 2)') }} + 0.1 * {{ rankmart.covariance('vote', 'vote') }}, 0) as slope
    from pairs
    inner join queries on pairs.query_id = queries.query_id
    where gold_grade is not null
),

predicted as (
    select pairs.*, fit.mean_grade + fit.slope * (vote - fit.mean_vote) as prediction
    from pairs
    cross join fit
    {#- Gold that has no irrelevant pair would teach that every gap is relevant. #}
    where fit.n_gold >= {{ rankmart.fewest_checked_pairs() }} and fit.slope > 0 and fit.lowest_grade = 0
),

{#- A pair gains the mean residual of the other gold pairs of its query, shrunk by n / (n + 2). #}
scored as (
    select
        query_id,
        doc_id,
        gold_grade,
        floor(1e6 * (
            prediction
            + (coalesce({{ sum('gold_grade - prediction', 'over (partition by query_id)') }}, 0) - coalesce(gold_grade - prediction, 0))
            / (count(gold_grade) over (partition by query_id) + case when gold_grade is null then 2 else 1 end)
        ) + 0.5) as score
    from predicted
),

placed as (
    select
        score,
        row_number() over (order by score) as place,
        {%- for grade in [1, 2, 3] %}
        {{ rankmart.count_where('gold_grade < ' ~ grade) }} over () as n_under_{{ grade }},
        {%- endfor %}
        count(*) over () as n_gold
    from scored
    where gold_grade is not null
),

{#- The scores are cut so that each grade is as common among the gold pairs as people made it. #}
cuts as (
    select
        {%- for grade in [1, 2, 3] %}
        avg(case when n_under_{{ grade }} < n_gold and place - n_under_{{ grade }} in (0, 1) then score end) as cut_{{ grade }},
        {%- endfor %}
        count(*) as n_gold
    from placed
)

select
    query_id,
    doc_id,
    case when score > cut_3 then 3 when score > cut_2 then 2 when score > cut_1 then 1 else 0 end as grade,
    gold_grade is null as is_gap,
    n_gold
from scored
cross join cuts
