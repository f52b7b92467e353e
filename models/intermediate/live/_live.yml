models:
  - name: int_rankmart__pairs_to_judge
    description: >
      One row per pair that live judges should see, with its texts. Empty when there is no live
      judge.
    data_tests:
      - rankmart.rankmart_grain:
          name: int_rankmart__pairs_to_judge_grain
          arguments:
            key: [query_id, doc_id]
    columns:
      - name: query_id
        data_type: string
        description: "{{ doc('rankmart_query_id') }}"
      - name: doc_id
        data_type: string
        description: "{{ doc('rankmart_doc_id') }}"
      - name: best_rank
        data_type: integer
        description: The best rank that any system gives it. NULL outside the pool.
      - name: query_text
        data_type: string
        description: The query as given.
      - name: language
        data_type: string
        description: Its language.
      - name: title
        data_type: string
        description: The document's title.
      - name: text
        data_type: string
        description: Its text.
      - name: fields
        data_type: string
        description: Its other columns, as a JSON object.
      - name: content_hash
        data_type: string
        description: The hash of these texts.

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
      - name: other_model_version
        data_type: string
        description: What model_version should equal. For a new call it is the ledger's last, and for a judge in Python that of its file.
