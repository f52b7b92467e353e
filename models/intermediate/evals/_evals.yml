models:
  - name: int_rankmart__case_scores
    description: >
      One row per eval, case and scorer, with the mean over the repeats that have a score.
    config:
      meta: {key: [system_name, query_id, metric]}

  - name: int_rankmart__later_repeats
    description: >
      One row per result of each repeat of a ranking after the first that did not fail. An empty
      ranking has one row, with rank 0.
    config:
      meta: {key: [system_name, query_id, repeat_number, rank]}

  - name: int_rankmart__eval_cautions
    description: >
      One row per caution about Python evals.
    config:
      meta: {key: [code, message]}

  - name: int_rankmart__repeat_counts
    description: For the gate, one row per eval and metric, with how many repeats failed or have no score.
    config:
      meta: {key: [system_name, metric]}
