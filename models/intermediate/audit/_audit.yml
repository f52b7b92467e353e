models:
  - name: int_rankmart__audit_scores
    description: >
      One row per audited query, system and metric, with its value under the audit's grades. Where some
      results have no grade, two more sets of labels give those the lowest and the highest grade.
    config:
      meta: {key: [label_set, system_name, query_id, metric]}

  - name: int_rankmart__pair_values
    description: One row per system, query and metric that an audit of drawn pairs corrects.
    config:
      meta: {key: [system_name, query_id, metric]}

  - name: int_rankmart__audited_values
    description: One row per system, query and metric that an audit of either kind corrects, with its best value.
    config:
      meta: {key: [system_name, query_id, metric]}

  - name: int_rankmart__corrected
    description: One row per mean and comparison that an audit concerns, beside what the audit gives alone.
    config:
      meta: {key: [statistic, system_name, metric]}

  - name: int_rankmart__audit_cautions
    description: One row per caution about the audit.
    config:
      meta: {key: [code, message]}
