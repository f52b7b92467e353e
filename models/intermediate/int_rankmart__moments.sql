{%- set audit_columns = 'raw_value, predicted, human_value, doubt, counted, n_looks, obstacle, audit_weight, is_open, is_settled,' %}
{%- set has_judges = rankmart.feature_is_on('judges') %}

with segments as (
    select * from {{ ref('rankmart__query_segments') }}
),

{#- A test of the only language would repeat the test of all queries, and make Holm's correction stricter for the other
    segments. #}
members as (
    select query_id, 'whole' as scope, 'all' as dimension, 'all' as segment from {{ ref('rankmart__queries') }}
    union all
    select
        query_id,
        case
            when dimension = 'language' and (select count(distinct segment) from segments where dimension = 'language') = 1
                then 'only language'
            else 'segment'
        end as scope,
        dimension,
        segment
    from segments
    {%- if rankmart.settings().holdout %}
    union all
    select query_id, case when {{ rankmart.is_held_out('query_id') }} then 'held out' else 'selection' end, 'all', 'all'
    from {{ ref('rankmart__queries') }}
    {%- endif %}
),

{%- set scoped %}
    select
        scope, dimension, segment, statistic, system_name, other_name, metric, samples.query_id, weight_share, basis, value,
        {{ audit_columns if rankmart.feature_is_on('audit') }} other_value, lowest, highest {{ ', allowance, judge_shift' if has_judges }}
    from (select * from {{ ref('int_rankmart__samples') }}) as samples
    inner join members on samples.query_id = members.query_id

    {%- if rankmart.feature_is_on('leaderboard') %}

    union all

    select 'pair', 'all', 'all', 'delta', own.system_name, other.system_name, {{ rankmart.sample_columns('delta', has_judges) }}
    from (select * from {{ ref('int_rankmart__observations') }}) as own
    inner join (select * from {{ ref('rankmart__systems') }}) as later on own.system_name = later.system_name
    inner join (select * from {{ ref('rankmart__systems') }}) as earlier on later.system_order > earlier.system_order
    inner join (select * from {{ ref('int_rankmart__observations') }}) as other
        on earlier.system_name = other.system_name and own.metric = other.metric and own.query_id = other.query_id
    {{ rankmart.join_shared_allowance(ref('int_rankmart__label_weights'), 'ours.system_name <> theirs.system_name') if has_judges }}
    where {{ rankmart.is_same_case('own.case_digest', 'other.case_digest') }}
    {%- endif %}

    {%- if rankmart.feature_is_on('audit') %}

    union all

    {#- What the audited queries say by themselves, without the labels of the others. #}
    select
        'audit alone', 'all', 'all', statistic, system_name, other_name, metric, query_id, weight_share * audit_weight, basis, human_value,
        raw_value, human_value, human_value, doubt / audit_weight, 1, 1, obstacle, audit_weight, false, true, null, lowest, highest
        {{ ', 0, 0' if has_judges }}
    from {{ ref('int_rankmart__samples') }}
    where audit_weight > 0 and human_value is not null
    {%- endif %}
{%- endset %}

{{ rankmart.moments(scoped, has_judges) }}
