{{ config(enabled=rankmart.feature_is_on('audit')) }}
{%- set settings, sum = rankmart.settings(), rankmart.exact_sum %}
{%- set formulas = rankmart.additive_formulas(settings) %}

with chances as (
    select * from {{ ref('int_rankmart__audit_chances') }}
),

settings as (
    select * from {{ ref('rankmart__settings') }}
    where (select count(*) from chances) > 0
),

units as (
    select * from {{ ref('int_rankmart__query_units') }}
    where (select count(*) from chances) > 0
),

results as (
    select * from {{ ref('rankmart__results') }}
),

{#- A result adds its reach, which comes from its rank, times its worth from 0 to 1, which comes from its grade. #}
reaches as (
    {{ rankmart.literal_rows({
        'metric': 'string', 'system_name': 'string', 'query_id': 'string', 'doc_id': 'string', 'unit': 'double', 'reach': 'double',
        'label_grade': 'integer', 'is_gold': 'boolean', 'label_worth': 'double', 'human_worth': 'double',
    }) }}
    {%- for formula in formulas %}
    union all
    select
        units.metric,
        results.system_name,
        results.query_id,
        results.doc_id,
        units.unit_now as unit,
        {{ rankmart.best_term(formula, 'results.rank') }} as reach,
        coalesce(results.grade, -1) as label_grade,
        coalesce(results.label_source = 'gold', false) as is_gold,
        {{ rankmart.worth(formula, 'results.exact_grade') }} as label_worth,
        {{ rankmart.worth(formula, 'chances.human_grade') }} as human_worth
    from results
    cross join settings
    inner join units on results.query_id = units.query_id and units.metric = '{{ formula.metric }}'
    left join chances on results.query_id = chances.query_id and results.doc_id = chances.doc_id
    {%- endfor %}
),

{#- Where the labels give a query no ideal, that of a list of top grades stands in. #}
stand_ins as (
    select metric, 1 / nullif(max(best), 0) as unit
    from (select metric, {{ sum('reach') }} as best from reaches group by metric, system_name, query_id) as lists
    group by metric
),

{#- What people gave to pairs with the same label predicts a pair's worth. Its own query has no say, or that would be biased. #}
predicted as (
    {%- set alike, own = 'over (partition by metric, label_grade, is_gold)', 'over (partition by metric, label_grade, is_gold, query_id)' %}
    select
        pairs.*,
        (coalesce({{ sum('human_worth', alike) }}, 0) - coalesce({{ sum('human_worth', own) }}, 0) + 2 * coalesce(label_worth, 0.3e0))
        / (count(human_worth) {{ alike }} - count(human_worth) {{ own }} + 2) as worth
    from (select distinct metric, query_id, doc_id, label_grade, is_gold, label_worth, human_worth from reaches) as pairs
),

pairs as (
    select
        predicted.metric,
        predicted.query_id,
        predicted.doc_id,
        case when is_gold then label_worth else worth end as worth,
        case when is_gold then 1 else coalesce(chances.chance, 0) end as chance,
        case when not is_gold then human_worth - worth end as miss,
        human_worth,
        (coalesce({{ sum('power(human_worth - worth, 2)', alike) }}, 0) + 2 * 0.15e0) / (count(human_worth) {{ alike }} + 2) as usual_square
    from predicted
    left join chances on predicted.query_id = chances.query_id and predicted.doc_id = chances.doc_id
),

answered as (
    select system_name, query_id from {{ ref('rankmart__lists') }}
    where n_results is not null
),

{#- A mean has one side. A delta has a second, the baseline's, with the other sign. #}
sides as (
    select 'mean' as statistic, system_name, query_id, system_name as side_name, 1 as direction from answered
    union all
    select
        'delta' as statistic,
        own.system_name,
        own.query_id,
        case when direction = 1 then own.system_name else theirs.system_name end as side_name,
        direction
    from answered as own
    inner join settings on own.system_name <> settings.baseline_name
    inner join answered as theirs on settings.baseline_name = theirs.system_name and own.query_id = theirs.query_id
    cross join (select 1 as direction union all select -1 as direction) as directions
),

weights as (
    select
        sides.statistic,
        sides.system_name,
        reaches.metric,
        sides.query_id,
        reaches.doc_id,
        {{ sum('sides.direction * reaches.reach * coalesce(reaches.unit, stand_ins.unit)') }} as weight
    from sides
    inner join reaches on sides.side_name = reaches.system_name and sides.query_id = reaches.query_id
    inner join stand_ins on reaches.metric = stand_ins.metric
    group by sides.statistic, sides.system_name, reaches.metric, sides.query_id, reaches.doc_id
),

totals as (
    {%- set chance = 'nullif(chance, 0)' %}
    select
        weights.statistic,
        weights.system_name,
        weights.metric,
        weights.query_id,
        {{ sum('weight * (worth + coalesce(miss / ' ~ chance ~ ', 0))') }} as value,
        {{ sum('power(weight * miss / ' ~ chance ~ ', 2) * (1 - chance)') }} as seen_variance,
        {{ sum('weight * weight * usual_square * (1 - chance) / ' ~ chance) }} as expected_variance,
        {{ sum('case when chance = 0 then abs(weight) * greatest(worth, 1 - worth) end') }} as unreached,
        count(miss) as n_graded
    from weights
    inner join pairs on weights.metric = pairs.metric and weights.query_id = pairs.query_id and weights.doc_id = pairs.doc_id
    group by weights.statistic, weights.system_name, weights.metric, weights.query_id
),

{#- A query counts in a mean unless nothing suggests that it has something relevant. #}
counted as (
    select metric, query_id from {{ ref('rankmart__query_metrics') }}
    union distinct
    select metric, query_id from units where n_gaps > 0
    union distinct
    select metric, query_id from pairs where human_worth > 0
)

select
    sides.statistic,
    sides.system_name,
    units.metric,
    sides.query_id,
    units.weight_share,
    case when counted.query_id is null then 0 else 1 end as n_counted,
    {%- for name in ['value', 'seen_variance', 'expected_variance', 'unreached'] %}
    coalesce(totals.{{ name }}, 0) as {{ name }},
    {%- endfor %}
    coalesce(totals.n_graded, 0) as n_graded
from sides
inner join units on sides.query_id = units.query_id and sides.direction = 1
left join counted on units.metric = counted.metric and units.query_id = counted.query_id
left join totals
    on sides.statistic = totals.statistic and sides.system_name = totals.system_name
        and units.metric = totals.metric and sides.query_id = totals.query_id
where units.metric in (select metric from stand_ins)
