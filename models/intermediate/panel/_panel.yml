models:
  - name: int_rankmart__votes
    description: >
      One row per vote, live or recorded, so a judge's repeated votes repeat. The grade is within
      0-3 or NULL, and the status says why.
    data_tests:
      - not_null:
          arguments:
            column_name: status

  - name: int_rankmart__plain_panel
    description: >
      One row per pair with a usable vote. The grade is by majority when the panel is calibrated,
      and NULL without a quorum.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__plain_panel_grain
          arguments:
            key: [query_id, doc_id]
