name: rankmart
version: 0.1.0
require-dbt-version: [">=1.10.8", "<3.0.0"]
profile: rankmart

# Everything under test-paths runs in a consumer's build, so pytest's files stay outside it.
test-paths: [tests/dbt]

flags:
  send_anonymous_usage_stats: false

models:
  rankmart:
    # No views: on DuckDB they hold the file's name, and break when the file is copied.
    +materialized: table
    +post-hook: "{{ rankmart.refresh_planner_statistics(this) }}"
    marts:
      +contract:
        enforced: true
      history:
        +materialized: rankmart_append
