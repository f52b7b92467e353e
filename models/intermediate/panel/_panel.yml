models:
  - name: int_rankmart__votes
    description: >
      One row per vote, live or recorded, so a judge's repeated votes repeat. The grade is within
      0-3 or NULL, and the status says why.
    data_tests:
      - not_null:
          arguments:
            column_name: status
    columns:
      - {name: judge_name, data_type: string}
      - {name: judge_kind, data_type: string}
      - {name: query_id, data_type: string}
      - {name: doc_id, data_type: string}
      - {name: grade, data_type: integer}
      - {name: status, data_type: string}
      - {name: reason, data_type: string}

  - name: int_rankmart__plain_panel
    description: >
      One row per pair with a usable vote. The grade is by majority when the panel is calibrated,
      and NULL without a quorum.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__plain_panel_grain
          arguments:
            key: [query_id, doc_id]
    columns:
      - {name: query_id, data_type: string}
      - {name: doc_id, data_type: string}
      - {name: grade, data_type: integer}
      - {name: n_votes, data_type: bigint}
      - {name: is_unvalidated, data_type: boolean}
