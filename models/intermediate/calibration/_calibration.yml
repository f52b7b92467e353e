models:
  - name: int_rankmart__calibration_votes
    description: >
      One row per judge and pair that has its quorum and is gold or in the pool. Empty unless the
      panel is calibrated.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__calibration_votes_grain
          arguments:
            key: [judge_name, query_id, doc_id]
    columns:
      - {name: judge_name, data_type: string}
      - {name: query_id, data_type: string}
      - {name: doc_id, data_type: string}
      - {name: grade, data_type: integer}
      - {name: majority_grade, data_type: integer}

  - name: int_rankmart__calibration_gold
    description: >
      One row per gold label on a query that the calibrated panel sees.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__calibration_gold_grain
          arguments:
            key: [query_id, doc_id]
    columns:
      - {name: query_id, data_type: string}
      - {name: doc_id, data_type: string}
      - {name: grade, data_type: integer}

  - name: int_rankmart__calibration_fingerprint
    description: >
      One row with the seed, and a fingerprint of all that calibration reads.
    data_tests:
      - rankmart.rankmart_one_row
    columns:
      - name: settings
        data_type: string
        description: The settings that the Python model reads, as JSON.
      - name: fingerprint
        data_type: string
        description: Changes whenever any of its inputs does.

  - name: int_rankmart__calibrated
    description: >
      One row per pair with its calibrated grade, and one per group of queries with the method
      that was used.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__calibrated_grain
          arguments:
            key: ["coalesce(query_id, applies_to)", "coalesce(doc_id, applies_to)"]
    columns:
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: doc_id
        data_type: string
        description: "{{ doc('rankmart_doc_id') }}"
      - name: grade
        data_type: integer
        description: The predicted human grade, out of fold for a gold pair.
      - name: applies_to
        data_type: string
        description: "The group of queries. NULL on a pair's row."
      - name: method
        data_type: string
        description: The method that cross-validation chose.
      - name: n_pairs
        data_type: bigint
        description: The gaps in the group.
      - name: kappa
        data_type: double
        description: "The method's cross-validated kappa."
      - name: kappa_majority
        data_type: double
        description: "The majority's kappa on the same pairs."
      - name: note
        data_type: string
        description: What was used and why.
      - name: fingerprint
        data_type: string
        description: The fingerprint of the inputs.
