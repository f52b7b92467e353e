models:
  - name: stg_rankmart__audit_votes
    description: >
      One row per pair and human rater of the audit. These grades never become labels.
    data_tests:
      - rankmart.rankmart_grain:
          name: stg_rankmart__audit_votes_grain
          arguments:
            key: [query_id, doc_id, rater, is_final]
