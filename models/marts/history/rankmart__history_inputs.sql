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
where {{ rankmart.is_not_kept_yet('evaluation_id', 'settings.invocation_id') }}
