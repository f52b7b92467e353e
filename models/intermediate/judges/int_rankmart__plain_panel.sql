{{ config(enabled=rankmart.feature_is_on('judges')) }}
{%- set given = rankmart.settings() %}

with votes as (
    select * from {{ ref('int_rankmart__counted_votes') }}
),

combined as (
    {{ rankmart.combined_grades('votes', 'query_id, doc_id', 'majority' if rankmart.learns_from_gold(given) else given.aggregate) }}
),

pairs as (
    select
        query_id,
        doc_id,
        max(n_pair_votes) as n_votes,
        {{ rankmart.count_where('is_validated') }} as n_validated,
        {{ rankmart.count_where('not is_validated') }} > 0 as is_unvalidated
    from votes
    group by query_id, doc_id
),

validated as (
    select count(distinct judge_name) as n_judges from votes
    where is_validated
)

select
    pairs.query_id,
    pairs.doc_id,
    case
        when pairs.n_votes >= settings.min_votes then combined.grade
        {%- if rankmart.learns_from_gold(given) and not given.min_votes %}
        {#- Judges whose votes would not count do not raise the number of votes that a pair needs. #}
        when 2 * pairs.n_validated > validated.n_judges then combined.grade
        {%- endif %}
    end as grade,
    pairs.n_votes,
    pairs.is_unvalidated
from pairs
cross join (select * from {{ ref('rankmart__settings') }}) as settings
cross join validated
inner join combined on pairs.query_id = combined.query_id and pairs.doc_id = combined.doc_id
