models:
  - name: rankmart__cautions
    description: >
      What limits trust in the results. One row per caution.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__cautions_grain
          arguments:
            key: [code, message]
    columns:
      - name: code
        data_type: string
        description: The kind of caution, such as low_coverage or mock_judge.
      - name: severity
        data_type: string
        description: warning or note.
      - name: system_name
        data_type: string
        description: The system that it concerns. NULL when it concerns all.
      - name: message
        data_type: string
        description: The caution in words, with what to do.
