{{ config(enabled=rankmart.feature_is_on('reference')) }}
{%- set settings = rankmart.settings() %}
{%- set compared_id = rankmart.compared_evaluation() %}

with evaluations as (
    {{ rankmart.kept_rows('rankmart__evaluations') }}
),

kept_inputs as (
    {{ rankmart.kept_rows('rankmart__history_inputs') }}
),

{%- if compared_id %}

later as (
    select * from evaluations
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
        settings.baseline_name,
        settings.threshold,
        settings.pool_depth,
        cast({{ rankmart.history_depth(settings) }} as integer) as history_depth,
        caveats.caveat,
        caveats.has_statistics
    from (select * from {{ ref('rankmart__settings') }}) as settings
    cross join ({{ rankmart.evaluation_caveat() }}) as caveats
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

earlier as (
    {{ rankmart.named_evaluation(settings.reference or 'previous') }}
),

sides as (
    select
        'before' as side,
        true as is_kept,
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

select * from sides
where input_kind in ('runs', 'merged labels', 'scored queries') and {{ rankmart.literal(settings.reference is not none) }}
