{#- Public. Selects system_name, query_id, metric and value for any two relations, by the same
    rules and with the same checks as the package's own models. An argument that is left out takes
    the package's setting. The queries are those of `qrels`. -#}
{% macro query_metrics(runs, qrels, metrics=none, gain=none, threshold=none, depth=none, nothing_relevant=none, grade_map=none) %}
{%- set settings = rankmart.settings(may_be_demo=false) %}
{%- set definitions = rankmart.setting_definitions() %}
{%- for name, value in {
    'metric': metrics, 'gain': gain, 'threshold': threshold, 'depth': depth, 'nothing_relevant': nothing_relevant,
    'grade_map': grade_map,
}.items() if value is not none %}
    {%- do settings.update({name: rankmart.checked_value('The argument for ' ~ name, definitions[name], value)}) %}
{%- endfor %}
{%- set votes = rankmart.checked_votes(rankmart.rows_that_count(qrels, 'qrels', 'The labels'), 'The labels', 'qrels', settings if grade_map is none else dict(settings, grade_map_for={})) %}
{%- do rankmart.check_gains(settings, votes) %}

with ranked as (
    {{ rankmart.ranked_results(runs, 'The runs') }}
),

gold_votes as (
    {{ votes }}
),

labels as (
    {{ rankmart.combined_grades('gold_votes', 'query_id, doc_id', 'median', 'exact_grade', settings.fractional_grades) }}
),

results as (
    select * from ranked
    where rank is not null
),

answered as (
    select system_name, query_id, count(rank) as n_results, {{ rankmart.count_where('is_failed') }} > 0 as is_failed
    from ranked
    group by system_name, query_id
),

{{ rankmart.score_answers(settings) }}
{% endmacro %}


{#- The same for `rankmart.score`, from one run and its labels in the shapes that the store has. -#}
{% macro score_frames(settings, has_raters) %}
with results as (
    select '' as system_name, query_id, doc_id, rank from run_results
),

answered as (
    select '' as system_name, query_id, n_results, status = 'failed' as is_failed from run_lists
),

labels as (
    {{ rankmart.deciding_grades('(select *, false as is_of_case from votes)', settings) if has_raters else 'select * from votes' }}
),

{{ rankmart.score_answers(settings) }}
{% endmacro %}


{% macro check_gains(settings, votes) %}
    {% do rankmart.check_gain_table(settings.gain, votes) %}
    {% do rankmart.refuse_rows(
        'select distinct grade from (' ~ votes ~ ') as votes where grade > ' ~ rankmart.steepest_grade(),
        'The labels have grades whose exponential gain would outweigh all others', "Map them to 0-3, or pass gain='linear'."
    ) if rankmart.uses_exponent(settings, rankmart.parse_metrics(settings.metric)) %}
{% endmacro %}


{#- Continues a WITH clause that has `results`, `labels` and `answered`, and scores each system on each labelled query. -#}
{% macro score_answers(settings) %}
lists as (
    select
        systems.system_name,
        queries.query_id,
        least(coalesce(answered.n_results, 0), {{ settings.depth or 2147483647 }}) as n_results
    from (select distinct system_name from answered) as systems
    cross join (select distinct query_id from labels) as queries
    left join answered on systems.system_name = answered.system_name and queries.query_id = answered.query_id
    where not coalesce(answered.is_failed, {{ rankmart.literal(settings.shared_queries) }})
),

scale as (
    select {{ settings.threshold or rankmart.default_threshold() }} as threshold, {{ rankmart.max_grade() }} as max_grade
    from labels
),

{{ rankmart.score_lists(rankmart.parse_metrics(settings.metric), settings.gain, settings.depth, settings.nothing_relevant) }}
{% endmacro %}
