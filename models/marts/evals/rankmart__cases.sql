{{ config(enabled=rankmart.feature_is_on('evals')) }}

{{ rankmart.eval_rows(rankmart.store_table('trials'), {
    'query_id': 'string',
    'repeat_number': 'integer',
    'case_digest': 'string',
    'input': 'string',
    'expected': 'string',
    'output': 'string',
    'status': 'string',
    'error': 'string',
    'n_results': 'integer',
    'n_calls': 'integer',
    'n_cached_calls': 'integer',
    'latency_ms': 'double',
    'input_tokens': 'bigint',
    'output_tokens': 'bigint',
    'cost_usd': 'double',
    'custom_columns': 'string',
}) }}
