{{ config(enabled=rankmart.feature_is_on('unknowns')) }}

select {{ rankmart.caution('gaps_could_flip') }} from {{ ref('rankmart__unknowns') }}
where verdict_could_flip and metric in (select primary_metric from {{ ref('rankmart__settings') }})
