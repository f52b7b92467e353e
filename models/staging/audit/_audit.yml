models:
  - name: stg_rankmart__audit_votes
    description: >
      One row per pair and human rater of the audit. These grades never become labels.
    config:
      meta: {key: [query_id, doc_id, rater, is_final]}
