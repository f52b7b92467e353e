{{ config(enabled=rankmart.feature_is_on('agreement')) }}
{%- set keys = 'judge_name, dimension, segment' %}

with checked as (
    select votes.judge_name, segments.dimension, segments.segment, votes.judge_grade, votes.gold_grade
    from (select * from {{ ref('int_rankmart__checked_votes') }} where is_preferred) as votes
    inner join (select * from {{ ref('rankmart__query_segments') }}) as segments on votes.query_id = segments.query_id
),

totals as (
    select
        {{ keys }},
        count(*) as n_pairs,
        {{ rankmart.share(rankmart.count_where('judge_grade = gold_grade'), 'count(*)') }} as agreed,
        {{ rankmart.share('sum(judge_grade - gold_grade)', 'count(*)') }} as mean_bias,
        {%- for grade in range(4) %}
        {{ '+' if not loop.first }} {{ rankmart.share(rankmart.count_where('judge_grade = ' ~ grade), 'count(*)') }}
        * {{ rankmart.share(rankmart.count_where('gold_grade = ' ~ grade), 'count(*)') }}
        {%- endfor %} as by_chance
    from checked
    group by {{ keys }}
)

select
    {{ keys }},
    n_pairs,
    agreed as exact_agreement,
    (agreed - by_chance) / nullif(1 - by_chance, 0) as kappa,
    mean_bias
from totals
