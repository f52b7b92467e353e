{{ config(enabled=rankmart.feature_is_on('gate')) }}
{%- if rankmart.feature_is_on('reference') %}
-- depends_on: {{ ref('int_rankmart__reference_lists') }}
-- depends_on: {{ ref('int_rankmart__sides') }}
{%- endif %}

with members as (
    {{ rankmart.gated_segments() }}
),

queries as (
    select * from {{ ref('rankmart__queries') }}
),

lists as (
    select * from {{ ref('rankmart__lists') }}
),

labelled as (
    select system_name, query_id, count(*) as n_top, count(grade) as n_labelled
    from {{ ref('rankmart__results') }}
    group by system_name, query_id
),

unanswered as (
    {{ rankmart.unanswered_lists('lists', ref('rankmart__labels')) }}
),

own as (
    select
        lists.system_name,
        lists.query_id,
        lists.is_failed,
        unanswered.query_id is not null as is_unanswered,
        coalesce(labelled.n_top, 0) as n_top,
        coalesce(labelled.n_labelled, 0) as n_labelled
    from lists
    left join labelled on lists.system_name = labelled.system_name and lists.query_id = labelled.query_id
    left join unanswered on lists.system_name = unanswered.system_name and lists.query_id = unanswered.query_id
),

settings as (
    select * from {{ ref('rankmart__settings') }}
),

{#- A floor looks at one system alone, and a drop at a pair, where a query that neither answers is no drop. #}
sides as (
    select
        false as is_drop,
        system_name,
        system_name as baseline_name,
        query_id,
        not is_failed as is_known,
        is_unanswered,
        n_top,
        n_labelled,
        n_top as baseline_n_top,
        n_labelled as baseline_n_labelled
    from own

    union all

    {% if rankmart.settings().reference and rankmart.feature_is_on('reference') %}
    select
        true as is_drop,
        system_name,
        reference_name || ' in evaluation ' || {{ rankmart.as_text('earlier.evaluation_number') }} as baseline_name,
        query_id,
        is_paired as is_known,
        false as is_unanswered,
        n_top,
        n_labelled,
        reference_n_top as baseline_n_top,
        reference_n_labelled as baseline_n_labelled
    from {{ ref('int_rankmart__reference_lists') }}
    cross join (select distinct evaluation_number from {{ ref('int_rankmart__sides') }} where side = 'before') as earlier
    {% else %}
    select
        true as is_drop,
        own.system_name,
        settings.baseline_name,
        own.query_id,
        not own.is_failed and not baseline.is_failed as is_known,
        false as is_unanswered,
        own.n_top,
        own.n_labelled,
        baseline.n_top as baseline_n_top,
        baseline.n_labelled as baseline_n_labelled
    from own
    inner join settings on own.system_name <> settings.baseline_name
    inner join own as baseline on settings.baseline_name = baseline.system_name and own.query_id = baseline.query_id
    {% endif %}
)

select
    sides.is_drop,
    sides.system_name,
    sides.baseline_name,
    members.dimension,
    members.segment,
    {{ rankmart.count_where('queries.weight_share > 0') }} as n_asked,
    {%- for name, part, whole in [
        ('known_share', 'case when sides.is_known then 1 else 0 end', '1'),
        ('unanswered_share', 'case when sides.is_unanswered then 1 else 0 end', '1'),
        ('coverage', 'sides.n_labelled', 'sides.n_top'),
        ('baseline_coverage', 'sides.baseline_n_labelled', 'sides.baseline_n_top'),
    ] %}
    {{ rankmart.exact_sum(part ~ ' * queries.weight_share') }}
    / nullif({{ rankmart.exact_sum(whole ~ ' * queries.weight_share') }}, 0) as {{ name }}{{ ',' if not loop.last }}
    {%- endfor %}
from sides
inner join queries on sides.query_id = queries.query_id
inner join members on sides.query_id = members.query_id
group by sides.is_drop, sides.system_name, sides.baseline_name, members.dimension, members.segment
