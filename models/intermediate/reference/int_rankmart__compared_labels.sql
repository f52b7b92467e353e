{{ config(enabled=rankmart.feature_is_on('reference')) }}

with compared_inputs as (
    select * from {{ ref('int_rankmart__compared_inputs') }}
),

labels as (
    {{ rankmart.compared_contents(
        'rankmart__history_labels', 'merged labels', ['query_id', 'doc_id', 'exact_grade', 'label_source', 'judge_grade', 'allowance'],
        'select * from ' ~ ref('rankmart__labels'),
    ) }}
),

own as (
    select
        compared_inputs.side,
        labels.query_id,
        labels.doc_id,
        labels.exact_grade,
        labels.judge_grade,
        labels.allowance,
        labels.label_source = 'gold' as is_gold,
        row_number() over (
            partition by labels.query_id, labels.doc_id
            order by case when labels.label_source = 'gold' then 0 else 1 end, compared_inputs.side
        ) as preference
    from labels
    inner join compared_inputs on labels.fingerprint = compared_inputs.fingerprint and compared_inputs.input_kind = 'merged labels'
)

select side as label_set, query_id, doc_id, exact_grade, is_gold, judge_grade, allowance from own
union all
select 'pool' as label_set, query_id, doc_id, exact_grade, is_gold, judge_grade, allowance from own
where preference = 1
