{{ config(enabled=rankmart.feature_is_on('reference')) }}
{%- set settings = rankmart.settings() %}
{%- set compared_id = rankmart.compared_evaluation() %}
{%- set n_days = modules.re.findall('^([1-9][0-9]{0,3})d$', settings.reference or '') | map('int') | first | default(none) %}
{%- set name = 'previous' if n_days or not settings.reference else settings.reference %}
{#- Without a reference, a single system is compared with an earlier date. #}
{%- set goes_by_date = (rankmart.as_of() and not rankmart.defers_history()) or n_days or not settings.reference %}
{%- set latest_date = rankmart.days_before(rankmart.build_date(), n_days or 1)
    if name == 'previous' and rankmart.is_building() else '2000-01-01' %}
{%- set had_no_reference = rankmart.matches('settings', '"reference": ?null') %}
-- depends_on: {{ ref('rankmart__settings') }}

with evaluations as (
    select * from ({{ rankmart.reference_rows('rankmart__evaluations') }}) as kept
    where suite = {{ rankmart.literal(settings.suite) }}
),

kept_inputs as (
    {{ rankmart.reference_rows('rankmart__history_inputs') }}
),

kept_means as (
    select evaluation_id, system_name, metric, raw_mean as mean from ({{ rankmart.reference_rows('rankmart__history') }}) as kept
    where dimension = 'all' and {{ rankmart.literal(settings.reference == 'previous') }}
),

{%- if compared_id %}

later as (
    select *, {{ had_no_reference }} as has_no_reference from evaluations
    where evaluation_id = {{ rankmart.literal(compared_id) }}
),

later_means as (
    select system_name, metric, mean from kept_means
    where evaluation_id = {{ rankmart.literal(compared_id) }}
),

later_inputs as (
    select input_kind, input_name, fingerprint, load_id from kept_inputs
    where evaluation_id = {{ rankmart.literal(compared_id) }}
),

{%- else %}

later as (
    select
        settings.invocation_id as evaluation_id,
        cast(null as integer) as evaluation_number,
        settings.as_of_date,
        settings.baseline_name,
        settings.threshold,
        settings.pool_depth,
        cast({{ rankmart.history_depth(settings) }} as integer) as history_depth,
        {{ rankmart.as_text('null') }} as caveat,
        {{ 'true' if rankmart.cli_request() or rankmart.runs_python() or settings.test == 't' else 'false' }} as has_statistics,
        false as has_no_reference
    from (select * from {{ ref('rankmart__settings') }}) as settings
),

later_means as (
    select system_name, metric, {{ rankmart.weighted_mean('value') }} as mean
    from (select * from {{ ref('rankmart__query_metrics') }}) as query_metrics
    inner join (select * from {{ ref('rankmart__queries') }}) as queries on query_metrics.query_id = queries.query_id
    group by system_name, metric
),

later_inputs as (
    select 'runs' as input_kind, input_name, fingerprint, load_id from ({{ rankmart.run_fingerprints() }}) as runs
    {%- for kind in ['merged labels', 'scored queries'] %}
    union all
    select '{{ kind }}' as input_kind, '{{ kind }}' as input_name, '' as fingerprint, cast(null as bigint) as load_id
    {%- endfor %}
),

{%- endif %}

later_runs as (
    select * from later_inputs
    where input_kind = 'runs'
),

outcomes as (
    {{ rankmart.gate_outcomes(rankmart.feature_is_switched_on('gate') and rankmart.reference_rows('rankmart__history_gate')) }}
),

same_means as (
    select kept_means.evaluation_id
    from kept_means
    inner join later_means on kept_means.system_name = later_means.system_name and kept_means.metric = later_means.metric
    cross join (select count(distinct system_name) as n_systems from later_means) as own
    group by kept_means.evaluation_id, own.n_systems
    having max(abs(kept_means.mean - later_means.mean)) < 1e-12 and count(distinct kept_means.system_name) = own.n_systems
),

{#- `previous` is the last evaluation that passed, was accepted, or had no rules. An evaluation that had no rules and has the
    same means may be an earlier attempt at this very job, which was cut off before its gate. So it is skipped if it had a
    reference, and comes last if neither has one. With a data date, the same goes for any evaluation of the same date.
    Production's history never holds an attempt of a build that defers to it. #}
candidates as (
    select evaluations.*, later.has_no_reference and outcome is null and same_means.evaluation_id is not null as may_be_retry
    from evaluations
    cross join (select has_no_reference from later) as later
    left join outcomes on evaluations.evaluation_id = outcomes.evaluation_id
    left join same_means on evaluations.evaluation_id = same_means.evaluation_id
    {%- if name == 'previous' %}
    where
        coalesce(outcome, 'no rules') <> 'blocked'
        {%- if not settings.reference %}
        and (select count(*) from later_runs) = 1
        and evaluations.evaluation_id in (select evaluation_id from kept_inputs where input_kind = 'scored queries')
        and evaluations.evaluation_id in (
            select evaluation_id from kept_inputs where input_kind = 'runs' and input_name in (select input_name from later_runs)
        )
        {%- endif %}
        {%- if goes_by_date %}
        and (evaluations.as_of_date <= {{ rankmart.as_date(rankmart.literal(latest_date)) }} or outcome = 'accepted')
        {%- elif not rankmart.defers_history() %}
        and (outcome = 'accepted' or {{ had_no_reference }} or same_means.evaluation_id is null)
        {%- endif %}
    {%- endif %}
),

earlier as (
    {{ rankmart.named_evaluation(name, 'candidates', 'may_be_retry', rankmart.defers_history()) }}
),

compared_inputs as (
    select
        'before' as side,
        true as is_kept,
        earlier.evaluation_id,
        earlier.as_of_date,
        earlier.evaluation_number,
        earlier.baseline_name,
        earlier.threshold,
        earlier.pool_depth,
        earlier.history_depth,
        earlier.caveat,
        kept_inputs.input_kind,
        kept_inputs.input_name,
        kept_inputs.fingerprint,
        kept_inputs.load_id
    from earlier
    inner join kept_inputs on earlier.evaluation_id = kept_inputs.evaluation_id

    union all

    select
        'after' as side,
        {{ rankmart.literal(compared_id is not none) }} as is_kept,
        later.evaluation_id,
        later.as_of_date,
        later.evaluation_number,
        later.baseline_name,
        later.threshold,
        later.pool_depth,
        later.history_depth,
        later.caveat,
        later_inputs.input_kind,
        later_inputs.input_name,
        {#- This build's content needs a key that no kept content has. #}
        {{ 'later_inputs.fingerprint' if compared_id else "'current ' || later_inputs.input_name" }} as fingerprint,
        later_inputs.load_id
    from later
    cross join later_inputs
)

select * from compared_inputs
where
    input_kind in ('runs', 'merged labels', 'scored queries')
    and ({{ rankmart.literal(settings.reference is not none) }} or (select count(*) from earlier) > 0)
