{{ config(enabled=rankmart.feature_is_on('reference')) }}

{{ rankmart.estimates(
    ref('int_rankmart__reference_moments'), ref('int_rankmart__reference_samples'), 'int_rankmart__reference_tests',
    'select metric, higher_is_better from ' ~ ref('int_rankmart__reference_metrics'),
) }}
