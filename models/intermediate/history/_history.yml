models:
  - name: int_rankmart__contents
    description: >
      One row per run and loaded file of this evaluation, and one each for its merged labels and
      its scored queries, with a fingerprint of the content.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__contents_grain
          arguments:
            key: [input_kind, input_name]
