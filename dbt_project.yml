name: rankmart
version: 0.2.0
# dbt 2 refuses Python models on most warehouses, and allows them no materialization of ours.
require-dbt-version: [">=1.10.8", "<2.0.0"]
profile: rankmart

# Everything under test-paths runs in a consumer's build, so pytest's files stay outside it.
test-paths: [tests/dbt]

flags:
  send_anonymous_usage_stats: false

models:
  rankmart:
    # No views: on DuckDB they hold the file's name, and break when the file is copied.
    +materialized: rankmart_private
    +pre-hook: "{{ rankmart.check_own_build(is_before=true) }}{{ rankmart.planner_settings() }}"
    +post-hook: "{{ rankmart.check_own_build() }}{{ rankmart.refresh_planner_statistics(this) }}"
    +docs: {show: false}
    # `rankmart gate` runs the models with the tag rankmart_rules again, and `compare` those of the reference.
    intermediate:
      gate:
        +tags: [rankmart_rules]
      reference:
        +tags: [rankmart_rules, rankmart_reference]
    marts:
      +docs: {show: true}
      +materialized: table
      +contract:
        enforced: true
      gate:
        +tags: [rankmart_rules]
      reference:
        +tags: [rankmart_rules]
      history:
        +materialized: rankmart_append
