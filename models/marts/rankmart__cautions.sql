{{ config(post_hook="{{ rankmart.log_warnings(this) }}") }}
{%- do rankmart.log_python_work_due() %}

with cautions as (
    select * from {{ ref('int_rankmart__input_cautions') }}
    union all
    select * from {{ ref('int_rankmart__kept_cautions') }}
    union all
    select * from {{ ref('int_rankmart__system_cautions') }}
    union all
    select * from {{ ref('int_rankmart__evaluation_cautions') }}
    {%- for feature, name in {
        'judges': 'int_rankmart__judge_cautions',
        'clicks': 'int_rankmart__click_cautions',
        'agreement': 'int_rankmart__agreement_cautions',
        'audit': 'int_rankmart__audit_cautions',
        'unknowns': 'int_rankmart__unknowns_cautions',
        'fusion': 'int_rankmart__fusion_cautions',
        'evals': 'int_rankmart__eval_cautions',
    }.items() if rankmart.feature_is_on(feature) %}
    union all
    select * from {{ ref(name) }}
    {%- endfor %}
)

select cautions.*, {{ rankmart.evaluation_columns() }}
from cautions
