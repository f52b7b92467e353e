models:
  - name: stg_rankmart__audit_votes
    description: >
      One row per pair and human rater of the audit. These grades never become labels.
    config:
      meta: {key: [query_id, doc_id, rater, is_final]}

  - name: stg_rankmart__audit_draws
    description: >
      One row per round of a targeted audit and pair that it could draw, with the chance that it would.
    config:
      meta: {key: [round_number, query_id, doc_id]}
