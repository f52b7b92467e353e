{%- set has_judges = rankmart.feature_is_on('judges') %}

with observations as (
    select * from {{ ref('int_rankmart__observations') }}
)

select 'mean' as statistic, own.system_name, '' as other_name, {{ rankmart.sample_columns('mean', has_judges) }}
from observations as own

union all

select 'delta' as statistic, own.system_name, other.system_name as other_name, {{ rankmart.sample_columns('delta', has_judges) }}
from observations as own
inner join (select * from {{ ref('rankmart__settings') }}) as settings on own.system_name <> settings.baseline_name
inner join observations as other
    on settings.baseline_name = other.system_name and own.metric = other.metric and own.query_id = other.query_id
{%- if has_judges %}
{{ rankmart.join_shared_allowance(
    ref('int_rankmart__label_weights'), 'theirs.system_name in (select baseline_name from ' ~ ref('rankmart__settings') ~ ')'
) }}
{%- endif %}
where {{ rankmart.is_same_case('own.case_digest', 'other.case_digest') }}
