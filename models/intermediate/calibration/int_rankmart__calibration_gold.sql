select
    query_id,
    doc_id,
    greatest(grade, 0) as grade
from {{ ref('int_rankmart__gold') }}
where query_id in (select query_id from {{ ref('int_rankmart__calibration_votes') }})
