{#- The correction by an audit of whole queries. It serves this evaluation's systems, and those of a reference.
    docs/statistics.md has the method. -#}

{#- The metrics that an audit can correct. The others describe the labels, or are the scorers of evals. -#}
{% macro audited_metrics() %}
    {{ return(rankmart.parse_metrics(rankmart.settings().metric) | rejectattr('needs', 'eq', 'nothing') | list) }}
{% endmacro %}


{#- An expression for the reason that an audit with grades did not correct a metric. -#}
{% macro audit_obstacle() %}
    case when metric in ('{{ rankmart.audited_metrics() | map(attribute='metric') | join("', '") }}') then (
        select coalesce(max(case when unit = 'query' then obstacle end), max(obstacle), max('audit_of_pairs'))
        from {{ ref('rankmart__audit_rounds') }}
    ) end
{% endmacro %}


{#- Selects each graded unit of one kind, with how many units it stands for. Each round gives an unbiased estimate
    of its own, in which the units of earlier rounds count once. The rounds are then averaged by their shares. -#}
{% macro audit_weights(unit) %}
    select
        pairs.query_id,
        {{ 'pairs.doc_id,' if unit == 'pair' }}
        max(rounds.share / (pairs.chance * rounds.graded_share) + rounds.later_share) as audit_weight
    from (select * from {{ ref('rankmart__audit_pairs') }}) as pairs
    inner join (select * from {{ ref('rankmart__audit_rounds') }}) as rounds on pairs.round_number = rounds.round_number and pairs.unit = rounds.unit
    where pairs.unit = '{{ unit }}' and pairs.grade is not null and rounds.graded_share > 0
    group by pairs.query_id{{ ', pairs.doc_id' if unit == 'pair' }}
{% endmacro %}


{#- Selects label_set, query_id, doc_id and exact_grade for the queries that were audited, or had nothing to audit.
    In the set `human` a result that nobody graded keeps its label. In `low` and `high` it gets the ends of the scale.
    `labels` has query_id, doc_id and exact_grade. `open_results` has the top results that lack a gold label. -#}
{% macro audit_label_sets(labels, open_results) %}
    select
        label_set,
        query_id,
        doc_id,
        case when is_ungraded = 0 or label_set = 'human' then grade when label_set = 'low' then 0 else max_grade end as exact_grade
    from (
        select
            query_id,
            doc_id,
            coalesce(max(human_grade), max(label_grade)) as grade,
            case when count(human_grade) = 0 then max(is_open) else 0 end as is_ungraded,
            max(case when count(human_grade) = 0 then max(is_open) else 0 end) over (partition by query_id) as has_ungraded
        from (
            select query_id, doc_id, exact_grade as human_grade, {{ rankmart.as_double('null') }} as label_grade, 0 as is_open
            from {{ ref('rankmart__audit_pairs') }}
            where grade is not null
            union all
            select query_id, doc_id, null, exact_grade, 0 from {{ labels }}
            union all
            select query_id, doc_id, null, null, 1 from {{ open_results }}
        ) as sources
        where query_id in (select query_id from {{ ref('rankmart__audit_queries') }} where status <> 'not audited' or n_gold = n_pooled)
        group by query_id, doc_id
    ) as pairs
    cross join (select 'human' as label_set union all select 'low' as label_set union all select 'high' as label_set) as label_sets
    cross join (select max_grade from {{ ref('rankmart__settings') }}) as scale
    where case when label_set = 'human' then grade is not null else has_ungraded = 1 and (grade is not null or is_ungraded = 1) end
{% endmacro %}


{#- Continues a WITH clause, and selects the best value of each list. It reads these CTEs:
      lists          system_name, query_id, weight_share, and a list_hash that is equal for equal lists
      label_values   system_name, query_id, metric and value, under the labels
      human_values   the same with a label_set, under each set of audit_label_sets -#}
{% macro corrected_by_queries() %}
{%- set sum = rankmart.exact_sum %}
{%- set by_query, by_metric = 'over (partition by metric, query_id)', 'over (partition by metric)' %}
{%- set by_system = 'over (partition by metric, system_name)' %}
rounds as (
    select count(*) as n_rounds, max(round_number) as last_round, cast(sum(n_looks) as integer) as n_looks
    from {{ ref('rankmart__audit_rounds') }}
    where unit = 'query' and obstacle is null
),

{#- A draw under a budget leaves out the queries that have only gold labels. Their values are known. #}
drawn as (
    select
        queries.query_id,
        rounds.n_looks,
        n_pooled > 0 and (n_gold < n_pooled or rounds.last_round = 0) as is_open,
        coalesce(weights.audit_weight, 0) as audit_weight,
        scored.weight_share
    from (select * from {{ ref('rankmart__audit_queries') }}) as queries
    inner join rounds on rounds.n_rounds > 0
    inner join (select * from {{ ref('rankmart__queries') }}) as scored on queries.query_id = scored.query_id
    left join ({{ rankmart.audit_weights('query') }}) as weights on queries.query_id = weights.query_id
),

{#- The audited queries stand for exactly the weight of the open ones. #}
queries as (
    select
        query_id,
        n_looks,
        is_open,
        case when is_open then audit_weight * {{ sum('case when is_open then weight_share end', 'over ()') }}
            / {{ sum('case when is_open then weight_share * audit_weight end', 'over ()') }} else 1 end as audit_weight
    from drawn
),

human as (
    select
        system_name,
        metric,
        query_id,
        max(case when label_set = 'human' then value end) as value,
        coalesce(max(case when label_set = 'high' then value end), 0) - coalesce(max(case when label_set = 'low' then value end), 0) as swing
    from human_values
    group by system_name, metric, query_id
),

observed as (
    select
        lists.*,
        metrics.metric,
        queries.n_looks,
        queries.is_open,
        queries.audit_weight,
        label_values.value as raw_value,
        case when queries.audit_weight > 0 then human.value end as human_value,
        coalesce(human.swing, 0) * queries.audit_weight as doubt
    from lists
    inner join queries on lists.query_id = queries.query_id
    cross join ({{ rankmart.literal_rows({'metric': 'string'}, rankmart.audited_metrics()) }}) as metrics
    left join label_values
        on lists.system_name = label_values.system_name and lists.query_id = label_values.query_id and metrics.metric = label_values.metric
    left join human on lists.system_name = human.system_name and lists.query_id = human.query_id and metrics.metric = human.metric
),

{#- A value has two parts: the query's level over all systems, and the system's gap from that level. #}
levels as (
    select
        observed.*,
        {{ sum('raw_value', by_query) }} / nullif(count(raw_value) {{ by_query }}, 0) as raw_level,
        {{ sum('human_value', by_query) }} / nullif(count(human_value) {{ by_query }}, 0) as human_level,
        min(list_hash) {{ by_query }} <> max(list_hash) {{ by_query }}
        or coalesce(min(raw_value) {{ by_query }} < max(raw_value) {{ by_query }}, false) as lists_differ,
        case when is_open and human_value is not null then weight_share * audit_weight else 0 end as level_weight
    from observed
),

parts as (
    select
        levels.*,
        coalesce(raw_level - {{ sum('raw_level', by_metric) }} / nullif(count(raw_level) {{ by_metric }}, 0), 0) as level,
        coalesce(raw_value - raw_level, 0) as gap,
        human_value - human_level as human_gap,
        case when lists_differ then level_weight else 0 end as gap_weight
    from levels
),

{#- Each part has a regression of the human value on the labels' value. All systems share its slope, so that
    the difference of two systems' best values is the best value of their difference. #}
centred as (
    select
        parts.*,
        {%- for part, group in [('level', by_metric), ('gap', by_system)] %}
        {%- set total = 'nullif(' ~ sum(part ~ '_weight', group) ~ ', 0)' %}
        {{ part }} - coalesce({{ sum(part ~ '_weight * ' ~ part, group) }} / {{ total }}, 0) as centred_{{ part }},
        coalesce({{ sum(part ~ '_weight * human_' ~ part, group) }} / {{ total }}, 0) as mean_{{ part }}{{ ',' if not loop.last }}
        {%- endfor %}
    from parts
),

slopes as (
    select
        centred.*,
        {%- for part in ['level', 'gap'] %}
        {%- set squares = sum(part ~ '_weight * power(centred_' ~ part ~ ', 2)', by_metric) %}
        case when {{ squares }} > 1e-12 then least(greatest(
            {{ sum(part ~ '_weight * centred_' ~ part ~ ' * (human_' ~ part ~ ' - mean_' ~ part ~ ')', by_metric) }} / {{ squares }}, 0
        ), 1.5e0) else 0 end as {{ part }}_slope{{ ',' if not loop.last }}
        {%- endfor %}
    from centred
),

predictions as (
    select
        slopes.*,
        case
            when not is_open then human_value
            when lists_differ then mean_level + level_slope * centred_level + mean_gap + gap_slope * centred_gap
            else mean_level + level_slope * centred_level
        end as predicted
    from slopes
)

{#- A query in which people find nothing relevant is in no mean, so the count of queries is estimated too. #}
select
    system_name, metric, query_id, weight_share, raw_value,
    coalesce(predicted, 0) + audit_weight * (coalesce(human_value, 0) - coalesce(predicted, 0)) as value,
    case when human_value is null then 1 - audit_weight else 1 end as counted,
    predicted, human_value,
    case when human_value is null then 0 else audit_weight end as audit_weight,
    is_open, audit_weight > 0 as is_settled, lists_differ, doubt, n_looks
from predictions
{% endmacro %}
