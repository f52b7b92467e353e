models:
  - name: stg_rankmart__audit_votes
    description: >
      One row per pair and human rater of the audit. These grades never become labels.
    config:
      meta: {key: [query_id, doc_id, rater, is_final]}

  - name: stg_rankmart__audit_draws
    description: >
      One row per pair that `audit --budget` has drawn in this suite, with the code of its draw.
    config:
      meta: {key: [query_id, doc_id]}
