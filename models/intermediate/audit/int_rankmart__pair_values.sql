{{ config(enabled=rankmart.feature_is_on('audit')) }}
{%- set settings, sum = rankmart.settings(), rankmart.exact_sum %}
{%- set counts_all = rankmart.literal(settings.nothing_relevant == 'zero') %}
{%- set alike = 'over (partition by metric, label_grade, is_promising)' %}
{%- set alike_here = 'over (partition by metric, label_grade, is_promising, query_id)' %}

{#- Where there is also an audit of whole queries, the one with more grades is used. #}
with audit as (
    select cast(sum(case when unit = 'pair' then n_looks end) as integer) as n_looks
    from {{ ref('rankmart__audit_rounds') }}
    where obstacle is null
    having sum(case when unit = 'pair' then n_graded_pairs else -n_graded_pairs end) > 0
),

scale as (
    select threshold, {{ rankmart.gain_of('least(max_grade, 1000)', settings.gain) }} as top_gain
    from {{ ref('rankmart__settings') }}
    where (select count(*) from audit) > 0
),

results as (
    select * from {{ ref('rankmart__results') }}
),

gold_labels as (
    select * from {{ ref('int_rankmart__gold') }}
),

grades as (
    select pairs.query_id, pairs.doc_id, pairs.exact_grade, weights.audit_weight
    from (select * from {{ ref('rankmart__audit_pairs') }}) as pairs
    inner join ({{ rankmart.audit_weights('pair') }}) as weights on pairs.query_id = weights.query_id and pairs.doc_id = weights.doc_id
),

{#- Contribution = rank discount x normalised gain. Here the discount is called reach, and the gain, from 0 to 1, is called
    worth. #}
terms as (
    {{ rankmart.literal_rows({
        'metric': 'string', 'system_name': 'string', 'query_id': 'string', 'doc_id': 'string', 'reach': 'double', 'label_grade': 'integer',
        'is_open': 'boolean', 'label_worth': 'double', 'human_worth': 'double', 'audit_weight': 'double',
    }) }}
    {%- for formula in rankmart.summed_formulas(settings) %}
    union all
    select
        '{{ formula.metric }}',
        results.system_name,
        results.query_id,
        results.doc_id,
        {{ formula.value | replace('{sum}', rankmart.best_term(formula, 'results.rank')) }},
        case when results.label_source = 'gold' then -2 else coalesce(results.grade, -1) end,
        coalesce(results.label_source <> 'gold', true),
        {{ rankmart.worth(formula, 'results.exact_grade') }},
        {{ rankmart.worth(formula, 'grades.exact_grade') }},
        grades.audit_weight
    from results
    cross join scale
    left join grades on results.query_id = grades.query_id and results.doc_id = grades.doc_id
    {%- endfor %}
),

{#- The grades that people gave to pairs with the same label predict a pair's gain, and its chance of having any. Queries in
    which the labels find nothing relevant are predicted separately. The pair's own query is left out of the prediction, or the
    estimate would be biased. #}
pairs as (
    select
        distinct_pairs.*,
        {%- for name, of in [('worth', '%s'), ('chance_of_worth', 'sign(%s)')] %}
        case when is_open then (
            coalesce({{ sum(of % 'human_worth', alike) }}, 0) - coalesce({{ sum(of % 'human_worth', alike_here) }}, 0)
            + 2 * coalesce({{ of % 'label_worth' }}, 0.3e0)
        ) / (count(human_worth) {{ alike }} - count(human_worth) {{ alike_here }} + 2)
        else {{ of % 'label_worth' }} end as {{ name }}{{ ',' if loop.first }}
        {%- endfor %}
    from (
        select distinct
            metric, query_id, doc_id, label_grade, is_open, label_worth, human_worth,
            coalesce(max(label_worth) over (partition by metric, query_id) > 0, false) as is_promising
        from terms
    ) as distinct_pairs
),

{#- A query is in a mean to the extent that it is likely to have something relevant. #}
queries as (
    select
        metric,
        query_id,
        {%- set chance = 'coalesce(case when is_open then sign(human_worth) end, chance_of_worth)' %}
        1 - {{ rankmart.decayed(sum('ln(greatest(1 - ' ~ chance ~ ', 1e-50))')) }} as counted
    from pairs
    group by metric, query_id
),

sums as (
    select
        terms.metric,
        terms.system_name,
        terms.query_id,
        {{ sum('reach * worth') }} as predicted,
        {{ sum('case when terms.is_open then reach * audit_weight * (terms.human_worth - worth) end') }} as correction,
        max(case when terms.is_open then audit_weight end) as audit_weight,
        {{ rankmart.count_where('terms.is_open') }} as n_open,
        {{ rankmart.count_where('terms.is_open and terms.human_worth is not null') }} as n_graded
    from terms
    inner join pairs on terms.metric = pairs.metric and terms.query_id = pairs.query_id and terms.doc_id = pairs.doc_id
    group by terms.metric, terms.system_name, terms.query_id
),

{#- The relevant documents of the gold labels need not be among the results. #}
gold as (
    {{ rankmart.literal_rows({'metric': 'string', 'query_id': 'string'}) }}
    {%- for formula in rankmart.summed_formulas(settings) %}
    union all
    select distinct '{{ formula.metric }}', query_id from gold_labels
    cross join scale
    where {{ rankmart.worth(formula, 'exact_grade') }} > 0 or {{ counts_all }}
    {%- endfor %}
)

select
    lists.system_name,
    metrics.metric,
    lists.query_id,
    scored.weight_share,
    labelled.value as raw_value,
    coalesce(sums.predicted, 0) + coalesce(sums.correction, 0) as value,
    case
        when gold.query_id is not null or (queries.counted is not null and {{ counts_all }}) then 1
        else coalesce(queries.counted, 0)
    end as counted,
    coalesce(sums.predicted, 0) as predicted,
    {{ rankmart.as_double('null') }} as human_value,
    coalesce(sums.audit_weight, 0) as audit_weight,
    coalesce(sums.n_open > 0, false) as is_open,
    coalesce(sums.n_graded = sums.n_open, true) as is_settled,
    true as lists_differ,
    {{ rankmart.as_double('0') }} as doubt,
    audit.n_looks
from (select * from {{ ref('rankmart__lists') }} where n_results is not null) as lists
cross join audit
cross join (select distinct metric from terms) as metrics
inner join (select * from {{ ref('rankmart__queries') }}) as scored on lists.query_id = scored.query_id
left join queries on metrics.metric = queries.metric and lists.query_id = queries.query_id
left join gold on metrics.metric = gold.metric and lists.query_id = gold.query_id
left join sums on metrics.metric = sums.metric and lists.system_name = sums.system_name and lists.query_id = sums.query_id
left join (select * from {{ ref('rankmart__query_metrics') }}) as labelled
    on metrics.metric = labelled.metric and lists.system_name = labelled.system_name and lists.query_id = labelled.query_id
