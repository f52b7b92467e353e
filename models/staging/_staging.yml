models:
  - name: stg_rankmart__relation_results
    description: >
      The rankmart_runs relation, checked and ranked. One row per system, query and rank, and one
      with no rank for a failed query.
    data_tests:
      - rankmart.rankmart_grain:
          name: stg_rankmart__relation_results_grain
          arguments:
            key: [system_name, query_id, "coalesce(rank, 0)"]

  - name: stg_rankmart__results
    description: >
      Every result of every current run, from the relation and from loaded files. One row per
      system, query and document.
    data_tests:
      - rankmart.rankmart_grain:
          name: stg_rankmart__results_grain
          arguments:
            key: [system_name, query_id, doc_id]

  - name: stg_rankmart__lists
    description: >
      One row per system and query that its run mentions, with the list's length and whether it
      failed.
    data_tests:
      - rankmart.rankmart_grain:
          name: stg_rankmart__lists_grain
          arguments:
            key: [system_name, query_id]

  - name: stg_rankmart__gold_votes
    description: >
      One row per pair and human rater. is_final marks a grade that overrules the raters.
    data_tests:
      - rankmart.rankmart_grain:
          name: stg_rankmart__gold_votes_grain
          arguments:
            key: [query_id, doc_id, rater, is_final]

  - name: stg_rankmart__recorded_votes
    description: >
      One row per vote that a judge cast outside rankmart. A judge may vote on a pair many times,
      so rows can repeat. The grade is as given, and NULL where it was unreadable.
    data_tests:
      - not_null:
          arguments:
            column_name: judge_name

  - name: stg_rankmart__queries
    description: >
      One row per query that any input describes, with all of the user's columns.
      rankmart_is_listed is false for one that only a run or labels describe.
    data_tests:
      - rankmart.rankmart_grain:
          name: stg_rankmart__queries_grain
          arguments:
            key: [query_id]

  - name: stg_rankmart__docs
    description: >
      One row per document, with its title, its text, and its other columns as a JSON object.
    data_tests:
      - rankmart.rankmart_grain:
          name: stg_rankmart__docs_grain
          arguments:
            key: [doc_id]

  - name: stg_rankmart__pairs
    description: >
      One row per pair that the user has asked live judges to grade.
    data_tests:
      - rankmart.rankmart_grain:
          name: stg_rankmart__pairs_grain
          arguments:
            key: [query_id, doc_id]
