# The dashboard's filters and charts. The datasets are in datasets.yml.
filters:
  - {name: Suite, column: suite}
  - {name: Date, column: date_choice, within: Suite, default: Latest, is_descending: true}
  - {name: Metric, column: metric_choice, within: Suite, default: Main metric}
  - {name: System, column: system_name, within: Suite, is_optional: true}

# Each row shares the page's width among its charts. A table lists its columns with their headings.
# With `figures`, it has a row for each value of its columns, and those aggregates beside them.
rows:
  - height: 22
    charts:
      - title: Headline
        dataset: headline
        table:
          {data_date: Date, age: Age, gate: Gate, leader: System, metric: Metric, mean: Score, delta: Change,
           verdict: Verdict, against: Compared with}
        descending: mean
  - height: 18
    charts:
      - {title: What limits trust, dataset: caveats, table: {caveat: Caveat}, ascending: caveat}
  - height: 38
    charts:
      - title: Gate
        dataset: gate
        table: {outcome: Outcome, applies_to: Applies to, rule: Rule, rule_segment: Segment, reason: Reason}
        ascending: outcome
        width: 2
      - {title: Checks by date, dataset: gate_days, bars: {x: as_of_date, y: COUNT(*), by: outcome}}
  - height: 44
    charts:
      - title: Systems
        dataset: verdicts
        table:
          {system_name: System, verdict: Verdict, mean: Score, change: Change, ci_low: Interval from, ci_high: Interval to}
        descending: mean
        width: 7
      - {title: Score by date, dataset: trend, lines: {x: as_of_date, y: MAX(mean), by: system_name}, format: .3f, width: 5}
  - height: 62
    charts:
      - title: Segments, largest fall first. Click one to filter the queries
        dataset: segments
        table: {segment_name: Segment, system_name: System, verdict: Verdict}
        figures: {Score: MAX(mean), Change: MAX(delta), Queries: MAX(n_queries)}
        descending: MAX(fall)
        filters_others: true
      - title: Worst queries
        dataset: falls
        table: {query_text: Query, query_id: Id, system_name: System}
        figures:
          Segment: &segments CASE WHEN MIN(segment_name) = MAX(segment_name) THEN MIN(segment_name) ELSE MIN(segment_name) || ', ' || MAX(segment_name) END
          Score: MAX(score)
          Change: MAX(delta)
          Weight: MAX(weight)
        descending: MAX(fall)
        follows_clicks: true
  - height: 44
    charts:
      - title: Relevant results that moved in the queries that fell
        dataset: moves
        table: {query_text: Query, system_name: System, result: Result, movement: Movement}
        figures: {Segment: *segments, Grade: MAX(grade), Change: MAX(contribution)}
        descending: MAX(-contribution)
        follows_clicks: true
  - height: 48
    charts:
      - title: Why it loses, in the last evaluation
        dataset: causes
        table: {system_name: System, cause: Cause, n_queries: Queries, loss_share: Share of the loss}
        descending: loss_share
        width: 5
      - title: What to fix first, in the last evaluation
        dataset: opportunities
        table: {query_text: Query, system_name: System, cause: Cause, better_result: Should show, loss_share: Share of the loss}
        descending: loss_share
        width: 7
  - height: 40
    charts:
      - {title: Traffic with zero results, dataset: health, lines: {x: as_of_date, y: MAX(weighted_zero_result_rate), by: system_name}, format: .1%}
      - {title: Label coverage, dataset: health, lines: {x: as_of_date, y: MAX(coverage), by: system_name}, format: .1%, top: 1}
  - height: 30
    charts:
      - title: Judges against people, in the last evaluation
        dataset: judges
        table: {judge_name: Judge, n_pairs: Pairs, kappa: Kappa, kappa_ci_low: Interval from, kappa_ci_high: Interval to, mean_bias: Bias}
        ascending: judge_name
      - title: Spend on models, in all
        dataset: spend
        table: {judge_name: Judge}
        figures: {Calls: SUM(n_calls), Dollars: SUM(known_cost_usd), Calls of unknown cost: SUM(n_unknown_cost)}
        descending: SUM(n_calls)
  - height: 40
    charts:
      - {title: Click-through rate, dataset: online, lines: {x: logged_on, y: MAX(click_through_rate), by: system_name}, format: .1%}
      - {title: Abandonment, dataset: online, lines: {x: logged_on, y: MAX(abandonment), by: system_name}, format: .1%}

# Number formats, by a column's heading. Any other number gets four decimals.
formats:
  {Change: +.4f, Queries: ",d", Pairs: ",d", Calls: ",d", Calls of unknown cost: ",d", Grade: d, Weight: ",.6~r",
   Dollars: "$,.2f", Share of the loss: .1%}

css: |
  #CHART-1 td, [data-test-chart-name="Headline"] td { font-size: 1.25rem; font-weight: 600; }
