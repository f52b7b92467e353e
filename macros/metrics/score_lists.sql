{#- Continues a WITH clause, and selects system_name, query_id, metric and value from its CTEs:
      lists    system_name, query_id, n_results: every list to score, empty ones too
      results  system_name, query_id, doc_id, rank
      labels   query_id, doc_id, grade
      scale    one row: threshold, max_grade
    Only the labelled results and each list's length are needed, so `results` is read once. -#}
{% macro score_lists(metrics, gain, depth, nothing_relevant) %}
{%- set formulas = [] %}
{%- for metric in metrics %}
    {%- do formulas.append(dict(metric.macro(metric.k), within='rank <= ' ~ metric.k if metric.k else 'true', **metric)) %}
{%- endfor %}
{%- set in_list_order = 'over (partition by system_name, query_id order by rank rows between unbounded preceding and %s)' %}
{%- set two = rankmart.as_double('2') %}

graded as (
    select
        labels.query_id,
        labels.doc_id,
        labels.grade,
        case
            when labels.grade <= 0 then 0
            else {{ rankmart.as_double('labels.grade') if gain == 'linear' else 'power(' ~ two ~ ', labels.grade) - 1' }}
        end as gain,
        labels.grade >= scale.threshold as is_relevant,
        {#- bpref takes a negative grade as unjudged. #}
        labels.grade between 0 and scale.threshold - 1 as is_nonrelevant,
        {#- least() keeps other metrics working on scales that err refuses. #}
        (power({{ two }}, least(greatest(labels.grade, 0), 30)) - 1) / power({{ two }}, least(scale.max_grade, 30)) as stop_chance
    from labels
    cross join scale
),

ideal_lists as (
    select
        graded.*,
        row_number() over (partition by query_id order by grade desc) as rank
    from graded
),

query_labels as (
    select
        query_id,
        {%- for formula in formulas %}
        {%- if 'ideal' in formula %}
        {{ rankmart.exact_sum('case when ' ~ formula.within ~ ' then ' ~ formula.ideal ~ ' end') }} as ideal_{{ loop.index }},
        {%- endif %}
        {%- endfor %}
        {{ rankmart.count_where('grade > 0') }} as n_gaining,
        {{ rankmart.count_where('is_relevant') }} as n_relevant,
        {{ rankmart.count_where('is_nonrelevant') }} as n_nonrelevant
    from ideal_lists
    group by query_id
),

hits as (
    select
        results.system_name,
        results.rank,
        graded.*
    from results
    inner join graded
        on results.query_id = graded.query_id and results.doc_id = graded.doc_id
    {%- if depth %}
    where results.rank <= {{ depth }}
    {%- endif %}
),

running_hits as (
    select
        hits.*,
        {{ rankmart.count_where('is_relevant') }} {{ in_list_order % 'current row' }} as relevant_so_far,
        {{ rankmart.count_where('is_nonrelevant') }} {{ in_list_order % 'current row' }} as nonrelevant_so_far,
        coalesce({{ rankmart.exact_sum('ln(1 - stop_chance)', in_list_order % '1 preceding') }}, 0) as log_reach
    from hits
),

hit_sums as (
    select
        running_hits.system_name,
        {%- for formula in formulas %}
        {{ rankmart.exact_sum('case when ' ~ formula.within ~ ' then ' ~ formula.term ~ ' end') }} as sum_{{ loop.index }},
        {%- endfor %}
        running_hits.query_id
    from running_hits
    inner join query_labels on running_hits.query_id = query_labels.query_id
    group by running_hits.system_name, running_hits.query_id
),

metric_names as (
    {{ rankmart.literal_rows({'metric': 'string'}, metrics) }}
),

scored as (
    select
        lists.system_name,
        lists.query_id,
        metric_names.metric,
        case metric_names.metric
            {%- for formula in formulas %}
            when '{{ formula.metric }}' then case
                when {{ rankmart.counts_toward_mean(formula.needs, nothing_relevant) }}
                    then coalesce({{ formula.get('value', '{sum}')
                        | replace('{sum}', 'coalesce(sum_' ~ loop.index ~ ', 0)')
                        | replace('{ideal}', 'ideal_' ~ loop.index) }}, 0)
            end
            {%- endfor %}
        end as value
    from lists
    left join query_labels on lists.query_id = query_labels.query_id
    left join hit_sums
        on lists.system_name = hit_sums.system_name and lists.query_id = hit_sums.query_id
    cross join metric_names
)

select
    system_name,
    query_id,
    metric,
    {{ rankmart.as_double('value') }} as value
from scored
where value is not null
{% endmacro %}


{#- The label counts are NULL for a query with no labels at all. -#}
{% macro counts_toward_mean(needs, nothing_relevant) %}
    {% if needs == 'nothing' %}
        {{ return('n_relevant is not null or n_results > 0') }}
    {% elif nothing_relevant == 'zero' %}
        {{ return('n_relevant is not null') }}
    {% endif %}
    {{ return('n_gaining > 0' if needs == 'gain' else 'n_relevant > 0') }}
{% endmacro %}


{#- An aggregate over gold grades. Beside judges the scale is theirs, even if gold stops at 1. -#}
{% macro default_threshold(has_judges=false) %}
    {{ return('2' if has_judges else 'case when max(grade) <= 1 then 1 else 2 end') }}
{% endmacro %}


{% macro max_grade() %}
    {{ return('greatest(coalesce(max(grade), 3), 3)') }}
{% endmacro %}


{#- weight_share is at most 1, which keeps the exact sums within their digits. -#}
{% macro weighted_mean(value) %}
    {{ return(
        rankmart.exact_sum(value ~ ' * weight_share') ~ ' / nullif('
        ~ rankmart.exact_sum('case when ' ~ value ~ ' is not null then weight_share end') ~ ', 0)'
    ) }}
{% endmacro %}
