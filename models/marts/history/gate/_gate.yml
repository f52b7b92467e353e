anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__history_gate
    description: >
      The rows of rankmart__gate each time that rules were applied to an evaluation.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__history_gate_grain
          arguments:
            key: [evaluation_id, decided_at, rule, system_name, judge_name, segment]
    columns:
      - name: suite
        data_type: string
        description: "{{ doc('rankmart_suite') }}"
      - name: as_of_date
        data_type: date
        description: "{{ doc('rankmart_as_of_date') }}"
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.
      - name: evaluated_at
        data_type: timestamp
        description: When it was built, in UTC.
      - name: rule
        data_type: string
        description: As in rankmart__gate.
      - name: system_name
        data_type: string
        description: As in rankmart__gate.
      - name: judge_name
        data_type: string
        description: As in rankmart__gate.
      - name: metric
        data_type: string
        description: As in rankmart__gate.
      - name: dimension
        data_type: string
        description: As in rankmart__gate.
      - name: segment
        data_type: string
        description: As in rankmart__gate.
      - name: verdict
        data_type: string
        description: As in rankmart__gate.
      - name: reason
        data_type: string
        description: As in rankmart__gate.
      - name: value
        data_type: *double
        description: As in rankmart__gate.
      - name: limit_value
        data_type: *double
        description: As in rankmart__gate.
      - name: decided_at
        data_type: timestamp
        description: When the rules were applied, by the build or by a later `rankmart gate`, in UTC.
      - name: finding
        data_type: string
        description: As in rankmart__gate.
      - name: is_accepted
        data_type: boolean
        description: Whether the evaluation was accepted whatever its verdicts.
