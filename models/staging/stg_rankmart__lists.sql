{%- set relation_results = ref('stg_rankmart__relation_results') %}
{%- do rankmart.refuse_rows(
    'select input_name as system_name from ' ~ ref('stg_rankmart__inputs')
    ~ " where input_kind = 'runs' and input_name in (select system_name from " ~ relation_results ~ ')',
    'A loaded run has the name of a system in rankmart_runs',
    'Rename the system, or drop the loaded run with `rankmart evaluate` and load it as NAME=FILE.'
) %}

with given as (
    {{ rankmart.given_lists() }}
)

select * from given
{%- if rankmart.feature_is_on('fusion') %}
{%- do rankmart.check_fusions(rankmart.given_lists()) %}
union all
{{ rankmart.fused_lists() }}
{%- endif %}
