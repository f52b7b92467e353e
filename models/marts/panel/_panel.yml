models:
  - name: rankmart__votes
    description: >
      One row per judge and pair, live or recorded, whether or not the pair is in the pool.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__votes_grain
          arguments:
            key: [judge_name, query_id, doc_id]
    columns:
      - name: judge_name
        data_type: string
        description: "{{ doc('rankmart_judge_name') }}"
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: doc_id
        data_type: string
        description: "{{ doc('rankmart_doc_id') }}"
      - name: grade
        data_type: integer
        description: From 0 to 3, by majority when the judge voted repeatedly. NULL unless the status is ok.
      - name: status
        data_type: string
        description: ok, failed, out_of_range, no_text, over_budget, no_budget, stopped or pending.
      - name: n_votes
        data_type: bigint
        description: The usable votes behind the grade.
      - name: judge_kind
        data_type: string
        description: recorded, live or mock.
      - name: is_validated
        data_type: boolean
        description: Whether this judge voted on any gold pair, and so has a scorecard.
      - name: reason
        data_type: string
        description: "A live judge's reason, or the error of a failed vote."

  - name: rankmart__panel
    description: >
      One row per pair with a usable vote.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__panel_grain
          arguments:
            key: [query_id, doc_id]
    columns:
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: doc_id
        data_type: string
        description: "{{ doc('rankmart_doc_id') }}"
      - name: grade
        data_type: integer
        description: "The panel's grade, out of fold for a gold pair when calibrated. NULL when the pair lacks its quorum."
      - name: n_votes
        data_type: bigint
        description: The judges that gave a usable vote.
      - name: is_unvalidated
        data_type: boolean
        description: Whether any of them was never checked against gold.
