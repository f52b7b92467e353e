select
    input_kind,
    input_name,
    input_position,
    load_id,
    source_file,
    digest,
    part,
    grade_map,
    read_at
from {{ ref('stg_rankmart__inputs') }}
