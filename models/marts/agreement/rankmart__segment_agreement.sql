{{ config(enabled=rankmart.feature_is_on('agreement')) }}

select judge_name, dimension, segment, {{ rankmart.agreement_columns() }}
from (select * from {{ ref('int_rankmart__checked_votes') }} where is_preferred) as votes
inner join (select * from {{ ref('rankmart__query_segments') }}) as segments on votes.query_id = segments.query_id
group by judge_name, dimension, segment
