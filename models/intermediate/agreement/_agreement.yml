models:
  - name: int_rankmart__ballots
    description: >
      One row per grade that agreement is measured on, for the scored queries. ballot is judge,
      panel, repeat (one of a judge's repeated votes, so rows can repeat), gold or rater.
    data_tests:
      - not_null:
          arguments:
            column_name: grade
    columns:
      - {name: ballot, data_type: string}
      - {name: judge_name, data_type: string}
      - {name: query_id, data_type: string}
      - {name: doc_id, data_type: string}
      - {name: grade, data_type: integer}
      - {name: language, data_type: string}

  - name: int_rankmart__checked_votes
    description: >
      One row per judge, or the panel, and gold pair that it voted on.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__checked_votes_grain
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
      - name: judge_grade
        data_type: integer
        description: The judge's grade.
      - name: gold_grade
        data_type: integer
        description: The gold grade, with a negative one as 0.

  - name: int_rankmart__orders
    description: >
      One row per judge and system, with the primary metric's mean under gold alone and under that
      judge alone, on the pairs that both graded.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__orders_grain
          arguments:
            key: [judge_name, system_name]
    columns:
      - {name: judge_name, data_type: string}
      - {name: system_name, data_type: string}
      - {name: gold_mean, data_type: double}
      - {name: judge_mean, data_type: double}

  - name: int_rankmart__agreement_fingerprint
    description: >
      One row with the seed, and a fingerprint of the ballots and the orders.
    data_tests:
      - rankmart.rankmart_one_row
    columns:
      - {name: settings, data_type: string}
      - {name: fingerprint, data_type: string}

  - name: int_rankmart__agreement
    description: >
      One row per agreement statistic, as rankmart__agreement describes them.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__agreement_grain
          arguments:
            key: [comparison, judge_name, other_name, language, statistic]
    columns:
      - name: comparison
        data_type: string
        description: Who is compared.
      - name: judge_name
        data_type: string
        description: "{{ doc('rankmart_judge_name') }}"
      - name: other_name
        data_type: string
        description: The other side.
      - name: language
        data_type: string
        description: "The queries' language."
      - name: statistic
        data_type: string
        description: "The statistic's name."
      - name: value
        data_type: double
        description: Its value.
      - name: ci_low
        data_type: double
        description: "{{ doc('rankmart_ci_low') }}"
      - name: ci_high
        data_type: double
        description: "{{ doc('rankmart_ci_high') }}"
      - name: n_pairs
        data_type: bigint
        description: The pairs behind it.
      - name: reason
        data_type: string
        description: Why it is NULL.
      - name: fingerprint
        data_type: string
        description: The fingerprint of the inputs.
