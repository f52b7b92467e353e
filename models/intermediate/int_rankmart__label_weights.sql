with lists as (
    select * from {{ ref('rankmart__lists') }}
    where n_results > 0
),

results as (
    select * from {{ ref('int_rankmart__results') }}
),

labels as (
    select * from {{ ref('rankmart__labels') }}
),

scale as (
    select threshold from {{ ref('rankmart__settings') }}
),

{{ rankmart.label_weights() }}
