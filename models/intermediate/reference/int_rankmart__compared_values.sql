{{ config(enabled=rankmart.feature_is_on('reference')) }}

with scores as (
    select * from {{ ref('int_rankmart__compared_scores') }}
),

{#- A run that is on both sides counts once. The weights are those of the later side. #}
lists as (
    select distinct compared_inputs.fingerprint as system_name, compared_inputs.query_id, later.weight_share, compared_inputs.list_hash
    from (select * from {{ ref('int_rankmart__compared_lists') }} where not is_failed) as compared_inputs
    inner join (select distinct query_id, weight_share from {{ ref('int_rankmart__compared_lists') }} where side = 'after') as later
        on compared_inputs.query_id = later.query_id
),

label_values as (
    select scores.*, lists.weight_share
    from scores
    inner join lists on scores.system_name = lists.system_name and scores.query_id = lists.query_id
    where label_set = 'pool'
),

scale as (
    select {{ rankmart.max_grade() }} as max_grade from {{ ref('int_rankmart__compared_labels') }}
),

{%- if rankmart.feature_is_on('audit') %}

audited as (
    with human_values as (
        select * from scores
    ),

    {{ rankmart.corrected_by_queries() }}
),
{%- endif %}

observations as (
    {{ rankmart.observations('select * from audited' if rankmart.feature_is_on('audit')) }}
)

{{ rankmart.with_judge_error(ref('int_rankmart__compared_weights'), "select * from scores where label_set = 'judges'") }}
