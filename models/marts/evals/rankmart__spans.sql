{{ config(enabled=rankmart.feature_is_on('evals')) }}

{{ rankmart.eval_rows(rankmart.store_table('spans'), {
    'query_id': 'string',
    'repeat_number': 'integer',
    'span_number': 'integer',
    'parent_number': 'integer',
    'span_kind': 'string',
    'span_name': 'string',
    'model': 'string',
    'input': 'string',
    'output': 'string',
    'error': 'string',
    'is_cached': 'boolean',
    'start_ms': 'double',
    'latency_ms': 'double',
    'input_tokens': 'bigint',
    'output_tokens': 'bigint',
    'cost_usd': 'double',
}) }}
