{{ rankmart.inputs_fingerprint(
    [
        (ref('int_rankmart__ballots'), ['ballot', 'judge_name', 'query_id', 'doc_id', 'grade', 'language']),
        (ref('int_rankmart__orders'), ['judge_name', 'system_name', 'gold_mean', 'judge_mean']),
    ],
    {'seed': rankmart.settings().seed},
) }}
