{{ config(enabled=rankmart.feature_is_on('evals')) }}

{{ rankmart.eval_rows(rankmart.store_table('scores'), {
    'query_id': 'string',
    'repeat_number': 'integer',
    'scorer': 'string',
    'value': 'double',
    'status': 'string',
    'reason': 'string',
    'higher_is_better': 'boolean',
    'uses_llm': 'boolean',
    'human_value': 'double',
    'scorer_order': 'integer',
}) }}
