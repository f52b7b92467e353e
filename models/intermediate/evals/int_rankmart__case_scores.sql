{%- do rankmart.refuse_rows(
    'select scorer from ' ~ ref('rankmart__scores') ~ ' group by scorer having count(distinct higher_is_better) > 1',
    'Two evals have a scorer of one name, and disagree on whether higher is better', 'Name the scorers apart.'
) %}

select
    system_name,
    query_id,
    scorer as metric,
    {{ rankmart.mean_of_repeats('value') }} as value,
    higher_is_better
from {{ ref('rankmart__scores') }}
group by system_name, query_id, scorer, higher_is_better
