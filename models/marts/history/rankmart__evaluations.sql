{#- This row comes last, and so marks the evaluation as whole. #}
-- depends_on: {{ ref('rankmart__history') }}
-- depends_on: {{ ref('rankmart__history_inputs') }}
-- depends_on: {{ ref('rankmart__history_rankings') }}
-- depends_on: {{ ref('rankmart__history_labels') }}
-- depends_on: {{ ref('rankmart__history_queries') }}
-- depends_on: {{ ref('rankmart__history_cases') }}
-- depends_on: {{ ref('rankmart__history_scores') }}
{%- set has_earlier = execute and load_relation(this) is not none %}
{%- set latest_number = '(select coalesce(max(evaluation_number), 0) from ' ~ this ~ ')' if has_earlier else '0' %}

with settings as (
    select * from {{ ref('rankmart__settings') }}
),

caveats as (
    select
        case
            when {{ rankmart.count_where("code = 'mock_judge'") }} > 0
                then 'The mock judge was used, which is no signal of quality.'
            when {{ rankmart.count_where("code = 'unvalidated_judge'") }} > 0
                then 'Some labels come from an unvalidated judge.'
            when {{ rankmart.count_where("code = 'chance_judge'") }} > 0
                then 'Some labels come from a judge that may be no better than chance.'
            when {{ rankmart.count_where("code = 'unvalidated_scorer'") }} > 0
                then 'Some scores come from an unvalidated scorer.'
            when {{ rankmart.count_where("code = 'shallow_pool'") }} > 0
                then 'Coverage was measured only above the cutoff of the primary metric.'
        end as caveat,
        {{ rankmart.count_where("code = 'stale_statistics'") }} = 0 as has_statistics
    from {{ ref('rankmart__cautions') }}
),

git as (
    {{ rankmart.literal_rows({'git_commit': 'string', 'git_branch': 'string', 'git_dirty': 'boolean'}, [rankmart.git_state()]) }}
)

select
    settings.invocation_id as evaluation_id,
    cast({{ latest_number }} + 1 as integer) as evaluation_number,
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
    false as is_imported
from settings
cross join git
cross join caveats
where {{ rankmart.is_not_kept_yet('evaluation_id', 'settings.invocation_id') }}
