{#- This row comes last, and so marks the evaluation as whole. #}
-- depends_on: {{ ref('rankmart__history') }}
{%- if rankmart.feature_is_on('gate') %}
-- depends_on: {{ ref('rankmart__history_gate') }}
{%- endif %}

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
