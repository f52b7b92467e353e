{#- Continues a WITH clause, and selects how much of each list has labels, as each metric weighs ranks. It reads:
      lists    system_name, query_id, n_results
      results  system_name, query_id, doc_id, rank
      labels   query_id, doc_id, exact_grade, allowance
      scale    one row: threshold
    A result that a judge labelled has a row of its own. One row with no doc_id stands for the rest of a list.
    Weights are whole numbers, so that their sums are exact. -#}
{% macro label_weights() %}
{%- set settings = rankmart.settings() %}
{%- set metrics = [] %}
{%- for metric in rankmart.parse_metrics(settings.metric) %}
    {#- A metric that is made for sparse labels is not blamed for gaps below the pool. #}
    {%- set skips_gaps = metric.is_judged_only or metric.get('reads_all_labels') %}
    {%- do metrics.append(dict(
        metric,
        depth=[metric.k or 1000, rankmart.pool_depth(settings) if skips_gaps else 1000] | min,
        ends_at='first' if metric.get('terms') == 'first' else metric.family,
    )) %}
{%- endfor %}
metrics as (
    select listed.metric, depth, ends_at, coalesce(own_threshold, scale.threshold) as threshold
    from ({{ rankmart.literal_rows({'metric': 'string', 'depth': 'integer', 'ends_at': 'string', 'own_threshold': 'integer'}, metrics) }}) as listed
    cross join scale
),

digits as (
    select 0 as digit {%- for digit in range(1, 10) %} union all select {{ digit }}{% endfor %}
),

ranks as (
    select
        metric,
        rank,
        cast(greatest(floor(0.5 + 1e6 * case metric
            {%- for metric in metrics %}
            when '{{ metric.metric }}' then {{ metric.get('rank_weight', '1') }}
            {%- endfor %}
        end), 1) as bigint) as weight
    from (select 1 + a.digit + 10 * b.digit + 100 * c.digit as rank from digits as a cross join digits as b cross join digits as c) as numbers
    cross join metrics
    where rank <= depth
),

totals as (
    select
        metric,
        rank,
        cast(sum(weight) over (partition by metric order by rank rows between unbounded preceding and current row) as bigint) as list_weight
    from ranks
),

labelled as (
    select results.system_name, results.query_id, results.doc_id, results.rank, labels.exact_grade, labels.allowance
    from results
    inner join labels on results.query_id = labels.query_id and results.doc_id = labels.doc_id
),

{#- Some metrics stop at the first relevant result, and rprec at the number of relevant documents. #}
stops as (
    select metric, system_name, query_id, min(rank) as last_rank
    from labelled
    cross join metrics
    where ends_at = 'first' and exact_grade >= threshold
    group by metric, system_name, query_id
    {%- if metrics | selectattr('family', 'eq', 'rprec') | list %}
    union all
    select metric, system_name, lists.query_id, count(*) as last_rank
    from lists
    inner join labels on lists.query_id = labels.query_id
    cross join metrics
    where ends_at = 'rprec' and exact_grade >= threshold
    group by metric, system_name, lists.query_id
    {%- endif %}
),

depths as (
    select lists.system_name, lists.query_id, metrics.metric, least(n_results, depth, coalesce(last_rank, depth)) as last_rank
    from lists
    cross join metrics
    left join stops on lists.system_name = stops.system_name and lists.query_id = stops.query_id and metrics.metric = stops.metric
),

weighted as (
    select
        depths.system_name,
        depths.query_id,
        depths.metric,
        case when labelled.allowance > 0 then labelled.doc_id end as doc_id,
        labelled.allowance,
        ranks.weight,
        totals.list_weight
    from depths
    inner join totals on depths.metric = totals.metric and depths.last_rank = totals.rank
    left join labelled on depths.system_name = labelled.system_name and depths.query_id = labelled.query_id and labelled.rank <= depths.last_rank
    left join ranks on depths.metric = ranks.metric and labelled.rank = ranks.rank
)

select
    system_name,
    query_id,
    metric,
    doc_id,
    max(list_weight) as list_weight,
    cast(coalesce(sum(weight), 0) as bigint) as labelled_weight,
    {#- In billionths of the metric's range. #}
    cast(floor(0.5 + 1e9 * coalesce(max(allowance) * max(weight), 0) / max(list_weight)) as bigint) as allowance
from weighted
group by system_name, query_id, metric, doc_id
{% endmacro %}


{#- Selects one row for each list and metric, from a table of the weights above. -#}
{% macro list_weights(weights) %}
    select system_name, query_id, metric, max(list_weight) as list_weight, cast(sum(labelled_weight) as bigint) as labelled_weight
    from {{ weights }}
    group by system_name, query_id, metric
{% endmacro %}


{#- Selects each system's coverage on each metric. Labels that list only relevant documents are sparse by design,
    and an unlabelled result is then no gap, so there are no rows. -#}
{% macro system_coverages(weights, queries, labels) %}
    select
        system_name,
        metric,
        {{ rankmart.exact_sum('labelled_weight * weight_share') }} / nullif({{ rankmart.exact_sum('list_weight * weight_share') }}, 0) as coverage
    from ({{ rankmart.list_weights(weights) }}) as lists
    inner join ({{ queries }}) as queries on lists.query_id = queries.query_id
    where (select count(*) from {{ labels }} where exact_grade <= 0) > 0
    group by system_name, metric
{% endmacro %}
