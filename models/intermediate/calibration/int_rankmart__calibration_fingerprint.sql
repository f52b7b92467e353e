{{ rankmart.inputs_fingerprint(
    [
        (ref('int_rankmart__calibration_votes'), ['judge_name', 'query_id', 'doc_id', 'grade']),
        (ref('int_rankmart__calibration_gold'), ['query_id', 'doc_id', 'grade']),
    ],
    {'seed': rankmart.settings().seed},
) }}
