{#- Continues a WITH clause, and selects system_name, query_id, metric and value from its CTEs:
      lists    system_name, query_id, n_results: every list to score, empty ones too
      results  system_name, query_id, doc_id, rank
      labels   query_id, doc_id, exact_grade
      scale    one row: threshold, max_grade
    Only the labelled results and each list's length are needed, so `results` is read once.
    label_keys are further columns of lists, labels and the output, which tell sets of labels apart.
    With has_repeats, lists and results have repeat_number, and a value is the mean over those. -#}
{% macro score_lists(metrics, gain, depth, nothing_relevant, label_keys=[], has_repeats=false) %}
{%- set formulas = rankmart.metric_formulas(metrics) %}
{%- set cutoffs = metrics | map(attribute='k') | list %}
{%- set deepest = ([depth] + ([cutoffs | max] if cutoffs and none not in cutoffs else [])) | select | sort | first | default(none) %}
{#- Each metric that has its own threshold, or that skips unlabelled results, gets its own copy of the labels and hits. #}
{%- set variants = metrics | unique(attribute='variant') | list if metrics | selectattr('variant') | list else [] %}
{%- set keys = label_keys + (['variant'] if variants else []) %}
{%- set by, by_labels = (keys + ['']) | join(', '), (label_keys + ['']) | join(', ') %}
{%- set condensed = "variant like '%:judged'" if metrics | selectattr('is_judged_only') | list else none %}
{%- set repeat = 'repeat_number, ' if has_repeats else '' %}
{%- set in_list_order = 'over (partition by ' ~ by ~ repeat ~ 'system_name, query_id order by rank rows between unbounded preceding and %s)' %}

{%- if variants %}
scales as (
    select variants.variant, coalesce(variants.own_threshold, scale.threshold) as threshold, scale.max_grade
    from scale
    cross join ({{ rankmart.literal_rows({'variant': 'string', 'own_threshold': 'integer'}, variants) }}) as variants
),
{%- endif %}

{{ rankmart.label_facts(formulas, gain, by, 'scales' if variants else 'scale') }}

hits as (
    select
        {{ repeat }}results.system_name,
        {%- if condensed %}
        case
            when {{ condensed }}
                then row_number() over (partition by {{ by }}{{ repeat }}results.system_name, results.query_id order by results.rank)
            else results.rank
        end as rank,
        {%- else %}
        results.rank,
        {%- endif %}
        graded.*
    from results
    inner join graded
        on results.query_id = graded.query_id and results.doc_id = graded.doc_id
    where
        {%- if condensed %}
        {#- As trec_eval -J, which takes a negative grade as unlabelled, and first cuts a list to its depth. #}
        ({{ condensed }} and graded.grade >= 0 {{ 'and results.rank <= ' ~ depth if depth }}) or not {{ condensed }} and
        {%- endif %}
        {{ 'true' if metrics | selectattr('reads_all_labels', 'defined') | list else 'graded.grade > 0' }}
        {%- if deepest %}
        and results.rank <= {{ deepest }}
        {%- endif %}
),

running_hits as (
    select
        {%- for name, running in {
            'relevant_so_far': rankmart.count_where('is_relevant') ~ ' ' ~ in_list_order % 'current row',
            'nonrelevant_so_far': rankmart.count_where('is_nonrelevant') ~ ' ' ~ in_list_order % 'current row',
            'log_reach': 'coalesce(' ~ rankmart.exact_sum('ln(1 - stop_chance)', in_list_order % '1 preceding') ~ ', 0)',
        }.items() if name in formulas | map(attribute='term') | join %}
        {{ running }} as {{ name }},
        {%- endfor %}
        hits.*
    from hits
),

hit_sums as (
    select
        {{ repeat }}{% for key in keys %}running_hits.{{ key }}, {% endfor %}running_hits.system_name,
        {%- for formula in formulas %}
        {{ rankmart.exact_sum('case when ' ~ formula.within ~ ' then ' ~ formula.term ~ ' end') }} as sum_{{ loop.index }},
        {%- endfor %}
        count(*) as n_hits,
        running_hits.query_id
    from running_hits
    inner join query_labels on running_hits.query_id = query_labels.query_id
    {%- for key in keys %} and running_hits.{{ key }} = query_labels.{{ key }}{% endfor %}
    group by {{ repeat }}{% for key in keys %}running_hits.{{ key }}, {% endfor %}running_hits.system_name, running_hits.query_id
),

metric_names as (
    {{ rankmart.literal_rows({'metric': 'string', 'variant': 'string'}, metrics) }}
),

scored as (
    select
        {% for key in label_keys %}lists.{{ key }}, {% endfor %}lists.system_name,
        lists.query_id,
        metric_names.metric,
        case metric_names.metric
            {%- for formula in formulas %}
            when '{{ formula.metric }}' then case
                when {{ rankmart.counts_toward_mean(formula.needs, nothing_relevant) }}
                    then coalesce({{ formula.value
                        | replace('{sum}', 'coalesce(sum_' ~ loop.index ~ ', 0)')
                        | replace('{ideal}', 'ideal_' ~ loop.index)
                        | replace('n_results', 'coalesce(n_hits, 0)' if formula.is_judged_only else 'n_results') }}, 0)
            end
            {%- endfor %}
        end as value
    from lists
    {{ 'cross join scales' if variants }}
    left join query_labels on lists.query_id = query_labels.query_id
    {%- for key in label_keys %} and lists.{{ key }} = query_labels.{{ key }}{% endfor %}
    {{ 'and scales.variant = query_labels.variant' if variants }}
    left join hit_sums
        on lists.system_name = hit_sums.system_name and lists.query_id = hit_sums.query_id
    {%- for key in label_keys %} and lists.{{ key }} = hit_sums.{{ key }}{% endfor %}
    {{ 'and lists.repeat_number = hit_sums.repeat_number' if repeat }}
    {{ 'and scales.variant = hit_sums.variant' if variants }}
    {{ 'inner join metric_names on scales.variant = metric_names.variant' if variants else 'cross join metric_names' }}
)

select
    {{ by_labels }}system_name,
    query_id,
    metric,
    {{ rankmart.mean_of_repeats(rankmart.as_double('value')) if has_repeats else rankmart.as_double('value') }} as value
from scored
where value is not null
{{ 'group by ' ~ by_labels ~ 'system_name, query_id, metric' if has_repeats }}
{% endmacro %}


{#- Equal values stay exactly as they are, so that a repeat that changes nothing is a tie. -#}
{% macro mean_of_repeats(value) %}
    {{ return('case when min(' ~ value ~ ') = max(' ~ value ~ ') then min(' ~ value ~ ') else ' ~ rankmart.exact_mean(value) ~ ' end') }}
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


{#- An aggregate over gold grades that gives the default threshold. With judges, their scale of 0-3 applies even if gold stops
    at 1. -#}
{% macro default_threshold(has_judges=false) %}
    {{ return('2' if has_judges else 'case when max(exact_grade) <= 1 then 1 else 2 end') }}
{% endmacro %}


{% macro max_grade() %}
    {{ return('greatest(coalesce(ceil(max(exact_grade)), 3), 3)') }}
{% endmacro %}


{#- The weighted mean of a value. weight_share is at most 1, which keeps the exact sums within their digits. -#}
{% macro weighted_mean(value) %}
    {{ return(
        rankmart.exact_sum(value ~ ' * weight_share') ~ ' / nullif('
        ~ rankmart.exact_sum('case when ' ~ value ~ ' is not null then weight_share end') ~ ', 0)'
    ) }}
{% endmacro %}
