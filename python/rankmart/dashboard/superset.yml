# Each dataset names the table whose feature it needs, and its columns with their types. In its SQL,
# {name} is a result table and {v_date} the text of v.as_of_date. A filter applies to each chart whose
# dataset has its column.
datasets:
  verdicts:
    needs: history_verdicts
    columns:
      {suite: text, as_of_date: date, metric: text, system_name: text, baseline_name: text, verdict: text, caveat: text,
       mean: number, delta: number, ci_low: number, ci_high: number, p_adjusted: number, data_date: text}
    sql: >-
      select v.*, e.caveat, {v_date} as data_date from {history_verdicts} as v
      inner join {evaluations} as e on v.evaluation_id = e.evaluation_id
      where v.evaluation_id in (select evaluation_id from {trend})
  gate:
    needs: gate
    columns: {suite: text, data_date: text, system_name: text, rule: text, segment: text, verdict: text, reason: text}
    sql: >-
      select v.*, {v_date} as data_date from {history_gate} as v
      where v.evaluation_id in (select evaluation_id from {trend})
      and v.decided_at = (select max(decided_at) from {history_gate} as g where g.evaluation_id = v.evaluation_id)
  gate_days:
    needs: gate
    columns: {suite: text, as_of_date: date, system_name: text, verdict: text}
    sql: >-
      select v.* from {history_gate} as v
      where v.evaluation_id in (select evaluation_id from {trend})
      and v.decided_at = (select max(decided_at) from {history_gate} as g where g.evaluation_id = v.evaluation_id)
  trend:
    needs: trend
    columns: {suite: text, as_of_date: date, metric: text, system_name: text, series: text, figure: number}
    # Superset draws series with these endings as dots, their line and its band.
    sql: >-
      select suite, as_of_date, metric, system_name, system_name || ending as series,
      case ending when '__yhat_lower' then ci_low when '__yhat_upper' then ci_high else mean end as figure
      from {trend} cross join (
      select '' as ending union all select '__yhat' union all select '__yhat_lower' union all select '__yhat_upper') as endings
      where dimension = 'all'
  segments:
    needs: trend
    columns: {suite: text, data_date: text, metric: text, system_name: text, segment_name: text, mean: number}
    sql: >-
      select v.*, {v_date} as data_date, dimension || ': ' || segment as segment_name from {trend} as v
      where dimension <> 'all'
  queries:
    needs: query_facts
    columns:
      {suite: text, data_date: text, metric: text, system_name: text, query_text: text, weight: number, score: number,
       delta: number, shortfall: number}
    sql: >-
      select v.suite, {v_date} as data_date, v.metric, v.system_name, coalesce(f.query_text, v.query_id) as query_text,
      v.weight, v.value as score, v.delta,
      coalesce(v.weight, 1) * (max(v.value) over (partition by v.suite, v.as_of_date, v.metric) - v.value) as shortfall
      from {history_query_metrics} as v inner join {query_facts} as f on v.suite = f.suite and v.as_of_date = f.as_of_date
      and v.system_name = f.system_name and v.query_id = f.query_id
  health:
    needs: history_verdicts
    columns: {suite: text, as_of_date: date, system_name: text, weighted_zero_result_rate: number, coverage: number}
    sql: >-
      select distinct suite, as_of_date, system_name, weighted_zero_result_rate, coverage from {history_verdicts}
      where evaluation_id in (select evaluation_id from {trend})
  judges:
    needs: votes
    columns: {judge_name: text, n_pairs: number, kappa: number, kappa_ci_low: number, kappa_ci_high: number, mean_bias: number}
    sql: select * from {judge_scorecard}
  spend:
    needs: judge_costs
    columns: {judge_name: text, n_calls: number, known_cost_usd: number, n_unknown_cost: number}
    sql: select * from {judge_costs}
  online:
    needs: online_metrics
    only_with_rows: true
    columns: {logged_on: date, system_name: text, click_through_rate: number, abandonment: number}
    sql: >-
      select data_date as logged_on, system_name,
      max(case when measure = 'click_through_rate' then value end) as click_through_rate,
      max(case when measure = 'abandonment' then value end) as abandonment
      from {online_metrics} where data_date is not null group by data_date, system_name

filters:
  - {name: Suite, column: suite}
  - {name: Date, column: data_date, is_latest: true, within: Suite}
  - {name: Metric, column: metric}
  - {name: System, column: system_name, is_optional: true}

# Each row shares the page's width among its charts.
rows:
  - height: 34
    charts:
      - title: Verdicts
        dataset: verdicts
        table: [system_name, verdict, mean, delta, ci_low, ci_high, p_adjusted, caveat]
        descending: mean
  - height: 38
    charts:
      - {title: Gate, dataset: gate, table: [verdict, system_name, rule, segment, reason], ascending: verdict, width: 2}
      - {title: Gate by date, dataset: gate_days, bars: {x: as_of_date, y: COUNT(*), by: verdict}}
  - height: 56
    charts:
      - {title: Trend with its 95% interval, dataset: trend, lines: {x: as_of_date, y: MAX(figure), by: series}, format: .3f}
      - {title: Segments, dataset: segments, heat_map: {x: system_name, y: segment_name, value: MAX(mean)}}
  - height: 56
    charts:
      - title: Worst queries by traffic
        dataset: queries
        table: [query_text, system_name, weight, score, delta, shortfall]
        descending: shortfall
  - height: 40
    charts:
      - {title: Traffic with zero results, dataset: health, lines: {x: as_of_date, y: MAX(weighted_zero_result_rate), by: system_name}, format: .1%}
      - {title: Label coverage, dataset: health, lines: {x: as_of_date, y: MAX(coverage), by: system_name}, format: .0%}
  - height: 30
    charts:
      - title: Judges against people, in the last evaluation
        dataset: judges
        table: [judge_name, n_pairs, kappa, kappa_ci_low, kappa_ci_high, mean_bias]
        ascending: judge_name
      - title: Spend on models, in all
        dataset: spend
        totals: {by: judge_name, Calls: SUM(n_calls), Dollars: SUM(known_cost_usd), Calls of unknown cost: SUM(n_unknown_cost)}
  - height: 40
    charts:
      - {title: Click-through rate, dataset: online, lines: {x: logged_on, y: MAX(click_through_rate), by: system_name}, format: .1%}
      - {title: Abandonment, dataset: online, lines: {x: logged_on, y: MAX(abandonment), by: system_name}, format: .1%}
