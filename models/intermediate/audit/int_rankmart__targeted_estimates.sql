{{ config(enabled=rankmart.feature_is_on('audit')) }}
{%- set settings, sum = rankmart.settings(), rankmart.exact_sum %}
{%- set keys = 'statistic, system_name, metric, dimension, segment' %}
{%- set by_figure = 'over (partition by ' ~ keys ~ ')' %}
{%- set metrics = [] %}
{%- for metric in rankmart.parse_metrics(settings.metric) if metric.needs != 'nothing' %}
    {%- set formula = rankmart.additive_formulas(settings) | selectattr('metric', 'eq', metric.metric) | first | default(none) %}
    {%- do metrics.append({'metric': metric.metric, 'is_additive': formula is not none,
        'has_ideal': formula is not none and rankmart.has_ideal(formula)}) %}
{%- endfor %}

with members as (
    select
        queries.*,
        segments.dimension,
        segments.segment,
        queries.weight_share / nullif({{ sum('queries.weight_share * queries.n_counted', by_figure) }}, 0) as w
    from (select * from {{ ref('int_rankmart__targeted_values') }}) as queries
    inner join ({{ rankmart.scored_segments() }}) as segments on queries.query_id = segments.query_id
),

sums as (
    select
        {{ keys }},
        max(mean) as estimate,
        {{ sum('power(w * (value - mean * n_counted), 2)') }} as squares,
        {{ sum('w * w * seen_variance') }} as seen_variance,
        {{ sum('w * w * expected_variance') }} as expected_variance,
        {{ sum('w * unreached') }} as unreached,
        1 / nullif({{ sum('w * w * n_counted') }}, 0) as n_effective,
        {{ rankmart.count_where('n_graded > 0') }} as n_audited,
        count(*) as n_queries
    from (select members.*, {{ sum('w * value', by_figure) }} as mean from members) as centred
    group by {{ keys }}
),

{#- The spread of the queries holds the draw's error too. A draw that met few errors by luck is given most of the expected error. #}
errors as (
    select
        sums.*,
        greatest(squares * n_effective / (n_effective - 1) - seen_variance, 0) as query_variance,
        greatest(seen_variance, 0.75e0 * expected_variance) as draw_variance,
        n_effective - 1 as freedom
    from sums
    where n_effective > {{ rankmart.fewest_audited_queries() }} - 1e-9
),

{#- Pairs that no draw could reach may have any grade, so all that they could add is added to the margin. #}
tested as (
    select
        scored.*,
        {{ rankmart.t_quantile_975('freedom') }} * standard_error + unreached as margin,
        {{ rankmart.normal_score_of_t('greatest(abs(estimate) - unreached, 0) / greatest(standard_error, 1e-12)') }} as z,
        {{ rankmart.normal_quantile(
            rankmart.as_double(settings.alpha) ~ ' / 2 / count(*) over (partition by statistic, metric, dimension)'
        ) }} as z_needed
    from (select errors.*, sqrt(query_variance + draw_variance) as standard_error from errors) as scored
),

wanted as (
    select
        kinds.statistic,
        systems.system_name,
        metrics.metric,
        segments.dimension,
        segments.segment,
        audit.n_graded,
        case
            when not metrics.is_additive
                then 'a targeted audit corrects only ndcg, dcg, precision, recall, f1 and rbp, cut at the pool depth or above'
            when metrics.has_ideal and kinds.statistic = 'mean'
                then 'for the means of ' || metrics.metric
                    || ', since a label also moves the ideal. Its deltas hold the ideal of each query fixed'
            when audit.is_leaked then 'the audit has leaked into the gold labels'
            when audit.n_graded < {{ rankmart.fewest_audited_pairs() }}
                then 'a targeted audit needs {{ rankmart.fewest_audited_pairs() }} graded pairs'
        end as obstacle
    from (select * from {{ ref('int_rankmart__targeted_summary') }}) as audit
    cross join (select * from {{ ref('rankmart__systems') }} where is_ranking) as systems
    cross join ({{ rankmart.literal_rows({'metric': 'string', 'is_additive': 'boolean', 'has_ideal': 'boolean'}, metrics) }}) as metrics
    cross join (select 'mean' as statistic union all select 'delta' as statistic) as kinds
    cross join (select distinct dimension, segment from ({{ rankmart.scored_segments() }}) as members) as segments
    where kinds.statistic = 'mean' or not systems.is_baseline
)

select
    {%- for key in keys.split(', ') %}
    wanted.{{ key }},
    {%- endfor %}
    tested.estimate,
    tested.estimate - tested.margin as ci_low,
    tested.estimate + tested.margin as ci_high,
    case when z is not null then greatest({{ rankmart.normal_p_value('z') }}, {{ rankmart.smallest_p_value('60') }}) end as p_value,
    coalesce(sums.n_audited, 0) as n_audited,
    sums.n_queries,
    coalesce(wanted.obstacle, case when z is null then 'needs {{ rankmart.fewest_audited_queries() }} queries with a value' end) as reason,
    wanted.n_graded as n_graded_pairs,
    {#- The draw's variance falls at least as fast as the labels grow, and the queries' stays. #}
    {%- set room = '(power(tested.estimate / ' ~ rankmart.rough_t_quantile('z_needed') ~ ', 2) - query_variance)' %}
    cast(case
        when wanted.statistic = 'delta' and z < z_needed and tested.unreached = 0 and {{ room }} > 0
            then ceil(least(greatest(wanted.n_graded * (draw_variance / {{ room }} - 1), 1), 1e15))
    end as bigint) as labels_needed,
    tested.unreached
from wanted
{%- for name in ['sums', 'tested'] %}
left join {{ name }}
    on
        {%- for key in keys.split(', ') %}
        {{ 'and' if not loop.first }} wanted.{{ key }} = {{ name }}.{{ key }}
        {%- endfor %}
        {{ 'and wanted.obstacle is null' if name == 'tested' }}
{%- endfor %}
