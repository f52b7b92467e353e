{{ config(enabled=rankmart.feature_is_on('unknowns')) }}

select
    {{ rankmart.as_text("'gaps_could_flip'") }} as code,
    {{ rankmart.as_text("'note'") }} as severity,
    system_name,
    'The unlabelled results could flip the verdict on ' || system_name || ': its ' || metric || ' delta could lie from '
    || {{ rankmart.decimal_text('delta_min') }} || ' to ' || {{ rankmart.decimal_text('delta_max') }}
    || '. `rankmart queue` lists what to label first.' as message
from {{ ref('rankmart__unknowns') }}
where verdict_could_flip and metric in (select primary_metric from {{ ref('rankmart__settings') }})
