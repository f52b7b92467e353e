models:
  - name: stg_rankmart__recorded_votes
    description: >
      One row per vote that a judge cast outside rankmart. A judge may vote on a pair many times,
      so rows can repeat. The grade is as given, and NULL where it was unreadable.
    config:
      meta: {not_null: judge_name}

  - name: stg_rankmart__pairs
    description: >
      One row per pair that the user has asked live judges to grade.
    config:
      meta: {key: [query_id, doc_id]}
