models:
  - name: int_rankmart__gate_subjects
    description: One row per rule on a metric, and each system and segment that it applies to.
    config:
      meta: {key: [rule, system_name, segment]}

  - name: int_rankmart__gate_estimates
    description: The estimate of each subject, with its p-value adjusted within the rule, and what its test could detect.
    config:
      meta: {key: [rule, system_name, segment]}

  - name: int_rankmart__gate_evidence
    description: One row per subject, with all that its verdict rests on.
    config:
      meta: {key: [rule, system_name, segment]}

  - name: int_rankmart__gate_findings
    description: One row per subject, with the code of the condition that decides it.
    config:
      meta: {key: [rule, system_name, segment]}

  - name: int_rankmart__metric_verdicts
    description: One row per subject, with the verdict and the sentence that the catalogue has for its finding.
    config:
      meta: {key: [rule, system_name, segment]}
