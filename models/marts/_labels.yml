anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__labels
    description: >
      The labels that every system is scored against. One row per pair with a gold label, or in
      the pool with a panel grade.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__labels_grain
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
        description: The gold grade, or else the panel's grade.
      - name: label_source
        data_type: string
        description: gold or judge.
      - name: n_votes
        data_type: bigint
        description: The number of raters or judges behind the grade.
      - name: is_unvalidated
        data_type: boolean
        description: Whether the grade rests on a judge that has not passed the check against human grades.
      - name: exact_grade
        data_type: *double
        description: "{{ doc('rankmart_exact_grade') }}"
      - name: judge_grade
        data_type: integer
        description: "{{ doc('rankmart_judge_grade') }}"
      - name: allowance
        data_type: *double
        description: "{{ doc('rankmart_allowance') }}"

  - name: rankmart__results
    description: >
      One row per system, scored query and rank within the pool depth.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__results_grain
          arguments:
            key: [system_name, query_id, rank]
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: rank
        data_type: integer
        description: The place in the scoring order, from 1.
      - name: doc_id
        data_type: string
        description: "{{ doc('rankmart_doc_id') }}"
      - name: score
        data_type: *double
        description: "The run's score, if it has one."
      - name: grade
        data_type: integer
        description: NULL when the result is unlabelled.
      - name: label_source
        data_type: string
        description: gold, judge, or NULL.
      - name: exact_grade
        data_type: *double
        description: "{{ doc('rankmart_exact_grade') }}"

  - name: rankmart__coverage
    description: >
      One row per system. Results are counted within the pool depth, over the scored queries.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__coverage_grain
          arguments:
            key: [system_name]
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: n_queries
        data_type: bigint
        description: The number of scored queries.
      - name: n_failed_queries
        data_type: bigint
        description: The number of queries on which the search failed.
      - name: n_zero_result_queries
        data_type: bigint
        description: The number of queries for which the system returned nothing, or that its run lacks.
      - name: zero_result_rate
        data_type: *double
        description: The number of zero-result queries, as a share of the queries that did not fail.
      - name: n_unscored_queries
        data_type: bigint
        description: The number of the run's queries that are outside the scored set.
      - name: n_results
        data_type: bigint
        description: The number of results within the pool depth.
      - name: n_gold
        data_type: bigint
        description: The number of those results that have a gold label.
      - name: n_judge
        data_type: bigint
        description: The number of those results that have a grade from the panel.
      - name: n_unlabelled
        data_type: bigint
        description: The number of those results that have no label, and so count as not relevant.
      - name: gold_share
        data_type: *double
        description: n_gold divided by n_results.
      - name: judge_share
        data_type: *double
        description: n_judge divided by n_results.
      - name: unlabelled_share
        data_type: *double
        description: n_unlabelled divided by n_results.
      - name: coverage
        data_type: *double
        description: The share of the results that have a label. NULL when there are no results.
      - name: n_absent_queries
        data_type: bigint
        description: >
          The number of queries that the run has no row for. They count as zero-result queries too, except
          under shared_queries.
      - name: weighted_zero_result_rate
        data_type: *double
        description: The zero-result rate, weighted by traffic. Without weights it equals zero_result_rate.
      - name: suite
        data_type: string
        description: "{{ doc('rankmart_suite') }}"
      - name: as_of_date
        data_type: date
        description: "{{ doc('rankmart_as_of_date') }}"
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.
