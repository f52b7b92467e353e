models:
  - name: int_rankmart__case_scores
    description: >
      One row per eval, case and scorer, with the mean over the repeats that have a score.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__case_scores_grain
          arguments:
            key: [system_name, query_id, metric]
    columns:
      - {name: system_name, data_type: string}
      - {name: query_id, data_type: string}
      - {name: metric, data_type: string}
      - {name: value, data_type: double}
      - {name: higher_is_better, data_type: boolean}

  - name: int_rankmart__later_repeats
    description: >
      One row per result of each repeat of a ranking after the first that did not fail. An empty
      ranking has one row, with rank 0.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__later_repeats_grain
          arguments:
            key: [system_name, query_id, repeat_number, rank]
    columns:
      - {name: system_name, data_type: string}
      - {name: query_id, data_type: string}
      - {name: repeat_number, data_type: integer}
      - {name: rank, data_type: integer}
      - {name: doc_id, data_type: string}
