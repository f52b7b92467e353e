{{ config(enabled=rankmart.feature_is_on('audit')) }}

select
    {{ rankmart.count_where('is_drawn') }} as n_drawn,
    count(human_grade) as n_graded,
    {#- If the drawn pairs became gold, the errors of the others would go uncorrected. #}
    {{ rankmart.exact_sum('case when gold.doc_id is not null then case when human_grade is null then 0 else 1 end - chance else 0 end') }}
    > 1 + 3.5 * sqrt({{ rankmart.exact_sum('case when gold.doc_id is not null then chance * (1 - chance) else 0 end') }}) as is_leaked
from (select * from {{ ref('int_rankmart__audit_chances') }}) as chances
left join (select * from {{ ref('int_rankmart__gold') }}) as gold on chances.query_id = gold.query_id and chances.doc_id = gold.doc_id
having count(*) > 0
