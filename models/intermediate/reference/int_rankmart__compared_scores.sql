{{ config(enabled=rankmart.feature_is_on('reference')) }}
{%- set settings = rankmart.settings() %}
{%- set metrics = rankmart.parse_metrics(settings.metric) %}
{%- set side_lists = ref('int_rankmart__compared_lists') %}

with side_labels as (
    select * from {{ ref('int_rankmart__compared_labels') }}
),

pool as (
    select * from side_labels
    where label_set = 'pool'
),

results as (
    select fingerprint as system_name, query_id, repeat_number, doc_id, rank from {{ ref('int_rankmart__compared_results') }}
),

labels as (
    select label_set, query_id, doc_id, exact_grade from side_labels
    union all
    select 'judges' as label_set, by_judges.* from ({{ rankmart.labels_by_judges('pool') }}) as by_judges
    {%- if rankmart.feature_is_on('audit') %}
    union all
    {%- set open_results %}(
        select results.query_id, results.doc_id
        from results
        left join side_labels as gold
            on gold.label_set = 'pool' and gold.is_gold and results.query_id = gold.query_id and results.doc_id = gold.doc_id
        where gold.doc_id is null and results.rank between 1 and {{ rankmart.pool_depth(settings) }}
    ) as open_results{% endset %}
    {{ rankmart.audit_label_sets('pool', open_results) }}
    {%- endif %}
),

repeats as (
    select fingerprint as system_name, query_id, 1 as repeat_number, n_results from {{ side_lists }}
    where n_results is not null
    union all
    select system_name, query_id, repeat_number, count(doc_id) as n_results from results
    where repeat_number > 1
    group by system_name, query_id, repeat_number
),

label_sets as (
    select distinct used.label_set, runs.fingerprint
    from (select distinct side, fingerprint from {{ side_lists }}) as runs
    cross join (select label_set from labels union distinct select side from {{ side_lists }} union distinct select 'pool') as used
    where used.label_set not in ('before', 'after') or used.label_set = runs.side
),

lists as (
    select distinct label_sets.label_set, repeats.*
    from repeats
    inner join label_sets on repeats.system_name = label_sets.fingerprint
),

scores as (
    select * from ({{ rankmart.compared_scores() }}) as both_sides
    where value is not null
),

scale as (
    select
        (select max(threshold) from {{ ref('int_rankmart__compared_inputs') }} where side = 'after') as threshold,
        {{ rankmart.max_grade() }} as max_grade
    from side_labels
),

{{ rankmart.score_lists(metrics, settings.gain, none, settings.nothing_relevant, label_keys=['label_set'], has_repeats=true) }}

union all

{#- A scorer cannot be run again, so its values stand under any labels. #}
select label_sets.label_set, scores.fingerprint as system_name, scores.query_id, scores.metric, scores.value
from scores
inner join label_sets on scores.fingerprint = label_sets.fingerprint
