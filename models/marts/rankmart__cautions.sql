with settings as (
    select * from {{ ref('rankmart__settings') }}
),

coverage as (
    select * from {{ ref('rankmart__coverage') }}
),

system_metrics as (
    select * from {{ ref('rankmart__system_metrics') }}
),

comparisons as (
    select * from {{ ref('rankmart__comparisons') }}
),

queries as (
    select * from {{ ref('rankmart__queries') }}
),

population as (
    select * from {{ ref('int_rankmart__population') }}
),

labels as (
    select * from {{ ref('rankmart__labels') }}
),

votes as (
    select * from {{ ref('rankmart__votes') }}
),

panel as (
    select * from {{ ref('rankmart__panel') }}
),

pool as (
    select * from {{ ref('rankmart__pool') }}
)

{% set chosen = rankmart.settings() %}
{{ (
    rankmart.coverage_cautions(chosen)
    + rankmart.query_cautions(chosen)
    + rankmart.label_cautions(chosen)
) | join('\nunion all\n') }}
