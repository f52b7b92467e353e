{#- This row comes last. Under dbt, the waiting rows of each table below are added together with it. #}
-- depends_on: {{ ref('rankmart__history') }}
-- depends_on: {{ ref('rankmart__history_inputs') }}
{%- for feature, names in {
    'gate': ['rankmart__history_gate'],
    'query_history': ['rankmart__history_query_metrics'],
    'reference': ['rankmart__history_changes'],
    'dashboard': ['rankmart__history_query_fields', 'rankmart__history_query_segments', 'rankmart__history_verdicts'],
    'clicks': ['rankmart__history_online'],
}.items() if rankmart.feature_is_on(feature) %}
{%- for name in names %}
-- depends_on: {{ ref(name) }}
{%- endfor %}
{%- endfor %}

with settings as (
    select * from {{ ref('rankmart__settings') }}
),

earlier as (
    {{ rankmart.kept_rows('rankmart__evaluations') }}
),

caveats as (
    {{ rankmart.evaluation_caveat() }}
),

git as (
    {{ rankmart.literal_rows({'git_commit': 'string', 'git_branch': 'string', 'git_dirty': 'boolean'}, [rankmart.git_state()]) }}
)

select
    settings.invocation_id as evaluation_id,
    cast((select coalesce(max(evaluation_number), 0) from earlier) + 1 as integer) as evaluation_number,
    settings.evaluated_at,
    git.git_commit,
    git.git_branch,
    git.git_dirty,
    settings.baseline_name,
    settings.primary_metric,
    (select count(*) from {{ ref('rankmart__queries') }}) as n_queries,
    settings.threshold,
    settings.pool_depth,
    cast({{ rankmart.history_depth(rankmart.settings()) }} as integer) as history_depth,
    settings.settings,
    caveats.caveat,
    caveats.has_statistics,
    false as is_imported,
    settings.suite,
    settings.as_of_date
from settings
cross join git
cross join caveats
where settings.invocation_id not in (select evaluation_id from earlier)
