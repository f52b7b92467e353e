{#- Content is kept before any row names it. #}
{%- if rankmart.feature_is_on('archive') %}
-- depends_on: {{ ref('rankmart__history_rankings') }}
-- depends_on: {{ ref('rankmart__history_labels') }}
-- depends_on: {{ ref('rankmart__history_queries') }}
{%- endif %}
{%- if rankmart.feature_is_on('evals') %}
-- depends_on: {{ ref('rankmart__history_cases') }}
-- depends_on: {{ ref('rankmart__history_scores') }}
{%- endif %}

with contents as (
    select * from {{ ref('int_rankmart__contents') }}
),

settings as (
    select * from {{ ref('rankmart__settings') }}
)

select
    settings.invocation_id as evaluation_id,
    contents.input_kind,
    contents.input_name,
    contents.fingerprint,
    contents.source_file,
    contents.load_id
from contents
cross join settings
where {{ rankmart.is_not_kept_yet('rankmart__history_inputs', 'evaluation_id', 'settings.invocation_id') }}
