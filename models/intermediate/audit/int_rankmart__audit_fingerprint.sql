{{ rankmart.inputs_fingerprint(
    [(
        ref('int_rankmart__audit_values'),
        ['statistic', 'system_name', 'metric', 'query_id', 'weight_share', 'is_audited', 'predicted', 'human'],
    )],
    {},
) }}
