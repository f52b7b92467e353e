{{ config(enabled=rankmart.feature_is_on('fusion')) }}
{%- set columns = {'variant_number': 'integer', 'system_name': 'string', 'is_search': 'boolean', 'method': 'string', 'k': 'integer'} %}
{%- do columns.update({'weights': 'string'}) %}
{%- for n in rankmart.fusion_source_numbers() %}
    {%- do columns.update({'weight_' ~ n: 'double'}) %}
{%- endfor %}
{%- set variants = rankmart.literal_rows(columns, rankmart.fusion_variants()) %}
{%- set without_scores %}
    select distinct sources.system_name, sources.source_name
    from (select * from {{ ref('stg_rankmart__fusion_inputs') }}) as inputs
    inner join ({{ rankmart.fusion_sources() }}) as sources
        on inputs.system_name = sources.system_name and inputs.source_without_scores = sources.source_number
{%- endset %}
{%- for fusion in rankmart.fusions() if fusion.method in ('minmax', 'zscore') %}
    {%- do rankmart.refuse_rows(
        'select source_name as run from (' ~ without_scores ~ ') as runs where system_name = ' ~ rankmart.literal(fusion.system_name),
        'The fusion ' ~ fusion.system_name ~ ' adds up scores, but a run lacks finite scores that fall from its first result to its last',
        'Use the method rrf, which needs only ranks.'
    ) %}
{%- endfor %}

select * from ({{ variants }}) as variants
where method = 'rrf' or system_name not in (select system_name from ({{ without_scores }}) as runs)
