{{ config(enabled=rankmart.feature_is_on('audit')) }}

{{ rankmart.human_votes('audit') }}
