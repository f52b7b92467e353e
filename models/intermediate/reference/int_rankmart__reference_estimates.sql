{{ config(enabled=rankmart.feature_is_on('reference')) }}
{%- set lists = ref('int_rankmart__reference_lists') %}
{%- set coverages %}
    with runs as (
        {{ rankmart.system_coverages(
            ref('int_rankmart__compared_weights'), 'select distinct query_id, weight_share from ' ~ lists,
            ref('int_rankmart__compared_labels')
        ) }}
    )

    select pairs.system_name, pairs.reference_name as other_name, own.metric, own.coverage, other.coverage as other_coverage
    from (select distinct system_name, reference_name, fingerprint, reference_fingerprint from {{ lists }}) as pairs
    inner join runs as own on pairs.fingerprint = own.system_name
    inner join runs as other on pairs.reference_fingerprint = other.system_name and own.metric = other.metric
{%- endset %}

{{ rankmart.estimates(
    ref('int_rankmart__reference_moments'), ref('int_rankmart__reference_buckets'), 'int_rankmart__reference_tests',
    'select metric, higher_is_better from ' ~ ref('int_rankmart__reference_metrics'), coverages,
) }}
