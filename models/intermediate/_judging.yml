models:
  - name: int_rankmart__listed_docs
    description: >
      One row per result that a pairwise judge is shown, with its texts. Empty when there is no
      such judge.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__listed_docs_grain
          arguments:
            key: [system_name, query_id, rank]

  - name: int_rankmart__matchups
    description: >
      One row per system other than the baseline and query on which neither failed. Empty when
      there is no pairwise judge.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__matchups_grain
          arguments:
            key: [system_name, query_id]

  - name: int_rankmart__live_answers
    description: >
      One row per live judge and question, from the ledger. The model calls judges for what the
      ledger lacks.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__live_answers_grain
          arguments:
            key: [purpose, judge_spec, query_id, subject_id, shown_as]
    columns:
      - name: purpose
        data_type: string
        description: pointwise or pairwise.
      - name: judge_spec
        data_type: string
        description: The judge as the settings give it.
      - name: judge_name
        data_type: string
        description: "{{ doc('rankmart_judge_name') }}"
      - name: judge_kind
        data_type: string
        description: mock or live.
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: subject_id
        data_type: string
        description: The document, or the system that meets the baseline.
      - name: shown_as
        data_type: string
        description: "Where that system's list was shown, first or second. only for a document."
      - name: content_hash
        data_type: string
        description: The hash of the texts that were judged.
      - name: status
        data_type: string
        description: ok, or why there is no answer.
      - name: grade
        data_type: integer
        description: The grade as given, which may lie outside 0-3.
      - name: winner
        data_type: string
        description: first, second or tie.
      - name: reason
        data_type: string
        description: "The judge's reason, or the error."
      - name: model_version
        data_type: string
        description: The model that the server said had answered.
      - name: earlier_model_version
        data_type: string
        description: For a new call, the last version that the ledger held before.
