{%- set reference = rankmart.settings().reference %}
{%- set compared_id = rankmart.cli_request().get('compared_evaluation') %}
{%- set last_id = '(select invocation_id from ' ~ ref('rankmart__settings') ~ ')' %}

with evaluations as (
    select * from {{ ref('rankmart__evaluations') }}
),

inputs as (
    select * from {{ ref('rankmart__history_inputs') }}
),

later as (
    select * from evaluations
    where evaluation_id = {{ rankmart.literal(compared_id) if compared_id else last_id }} and {{ rankmart.literal(reference is not none) }}
),

runs as (
    select evaluation_id, {{ rankmart.fingerprint(['input_name', 'fingerprint']) }} as of_all_runs
    from inputs
    where input_kind = 'runs'
    group by evaluation_id
),

{#- The later evaluation only completes a bare dbt build of the very same runs. #}
completed as (
    select evaluations.evaluation_id
    from later
    inner join runs as later_runs on later.evaluation_id = later_runs.evaluation_id
    inner join runs on later_runs.of_all_runs = runs.of_all_runs
    inner join evaluations on runs.evaluation_id = evaluations.evaluation_id
    where later.has_statistics and not evaluations.has_statistics
),

named as (
    select * from evaluations
    where
        {%- if reference in (none, 'previous') %}
        not is_imported and evaluation_number < (select max(evaluation_number) from later)
        and evaluation_id not in (select evaluation_id from completed)
        {%- else %}
        {{ rankmart.is_evaluation(reference) }} and evaluation_id <> (select max(evaluation_id) from later)
        {%- endif %}
),

{#- On a commit or a branch, a dirty evaluation may well be of the very change under test. #}
earlier as (
    select * from named
    where evaluation_number = (
        select coalesce(
            max(case when not coalesce(git_dirty, false) or {{ rankmart.literal(reference == 'previous') }} then evaluation_number end),
            max(evaluation_number)
        )
        from named
    )
),

sides as (
    select 'after' as side, later.* from later
    union all
    select 'before' as side, earlier.* from earlier
)

select
    sides.side,
    sides.evaluation_number,
    sides.baseline_name,
    sides.threshold,
    sides.pool_depth,
    sides.history_depth,
    inputs.input_kind,
    inputs.input_name,
    inputs.fingerprint,
    inputs.load_id
from sides
inner join inputs on sides.evaluation_id = inputs.evaluation_id
where inputs.input_kind in ('runs', 'merged labels', 'scored queries')
