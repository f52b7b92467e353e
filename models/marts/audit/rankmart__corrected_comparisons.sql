{{ config(enabled=rankmart.feature_is_on('audit')) }}

{{ rankmart.corrected_estimates('delta') }}
