anchors:
  - &double "{{ {'postgres': 'double precision', 'bigquery': 'float64'}.get(target.type, 'double') }}"

models:
  - name: rankmart__gate
    description: >
      One row per rule and each system, judge and segment that it applies to. A key that does not
      apply reads all. Empty when there are no rules.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__gate_grain
          arguments:
            key: [rule, system_name, judge_name, segment]
      - rankmart.rankmart_gate_passes:
          name: rankmart__gate_passes
    columns:
      - name: system_name
        data_type: string
        description: "{{ doc('rankmart_system_name') }}"
      - name: rule
        data_type: string
        description: The rule, with its metric spelt out.
      - name: verdict
        data_type: string
        description: pass, fail or inconclusive.
      - name: reason
        data_type: string
        description: Why the rule got this verdict. For an inconclusive verdict, it also says what to do.
      - name: metric
        data_type: string
        description: The metric. NULL for a rule on a judge.
      - name: dimension
        data_type: string
        description: all, or the dimension whose every segment is checked.
      - name: segment
        data_type: string
        description: all, or the segment.
      - name: judge_name
        data_type: string
        description: all, or the judge.
      - name: value
        data_type: *double
        description: >
          The figure that was compared with the limit, which is a mean, a drop, a relative drop, a kappa or a
          win rate. A drop is positive when the system is worse.
      - name: limit_value
        data_type: *double
        description: "The rule's limit."
      - name: rule_order
        data_type: integer
        description: "The rule's place, from 1."
      - name: settings
        data_type: string
        description: "The gate's settings as they were applied, as a JSON object."
      - name: finding
        data_type: string
        description: The code of the condition that decided it, such as holds, broken or few_labels.
      - name: suite
        data_type: string
        description: "{{ doc('rankmart_suite') }}"
      - name: as_of_date
        data_type: date
        description: "{{ doc('rankmart_as_of_date') }}"
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.

  - name: rankmart__gate_checkpoint
    description: >
      One row with the overall verdict, or none if there are no rules. dbt skips a model that depends on this
      table when the gate does not pass, and still builds the models that read only rankmart__gate.
    data_tests:
      - rankmart.rankmart_grain:
          name: rankmart__gate_checkpoint_grain
          arguments:
            key: [evaluation_id]
    columns:
      - name: verdict
        data_type: string
        description: pass, fail or inconclusive.
      - name: suite
        data_type: string
        description: "{{ doc('rankmart_suite') }}"
      - name: as_of_date
        data_type: date
        description: "{{ doc('rankmart_as_of_date') }}"
      - name: evaluation_id
        data_type: string
        description: The key of rankmart__evaluations.
