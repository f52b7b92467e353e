# The SQL behind the charts. In it, {name} is a result table or one of the parts below.
# Each dataset names the table whose feature it needs, and its columns with their types.
# A filter applies to every chart whose dataset has the filter's column.
parts:
  # The last evaluation of each date. The latest date is there twice, so that a saved link that
  # says Latest moves on with the data.
  dates: >-
    select d.*, case when is_latest = 1 then 'Latest' else {date_text} end as date_choice
    from (
    select suite, as_of_date, evaluation_id, max(as_of_date) over (partition by suite) as latest_date
    from {trend} group by suite, as_of_date, evaluation_id) as d
    inner join (select 0 as is_latest union all select 1) as copies on is_latest = 0 or as_of_date = latest_date
  # Each suite's metrics. Its primary metric is there twice, so that one choice suits every suite.
  metric_choices: >-
    select m.suite, m.metric, case when is_main = 1 then 'Main metric' else m.metric end as metric_choice,
    case when known.higher_is_better = false then -1 else 1 end as direction
    from (select distinct suite, metric from {trend}) as m
    inner join (
    select suite, primary_metric, row_number() over (partition by suite order by as_of_date desc, evaluation_number desc) as age
    from {evaluations} where not is_imported) as e on m.suite = e.suite and e.age = 1
    inner join (select 0 as is_main union all select 1) as copies on is_main = 0 or m.metric = e.primary_metric
    left join {metrics} as known on m.metric = known.metric
  # The gate's last decision on each evaluation.
  decisions: >-
    select * from (
    select g.*, max(decided_at) over (partition by evaluation_id) as last_decided_at from {history_gate} as g) as g
    where decided_at = last_decided_at
  # A dimension with one segment would only repeat the whole.
  split_dimensions: >-
    select evaluation_id, dimension from {trend}
    group by evaluation_id, dimension having count(distinct segment) > 1 or dimension not in ('all', 'language')
  members: >-
    select s.evaluation_id, s.query_id, s.dimension || ': ' || s.segment as segment_name
    from {history_query_segments} as s
    inner join {split_dimensions} as split on s.evaluation_id = split.evaluation_id and s.dimension = split.dimension

datasets:
  # The baseline heads the page only if there is no other system.
  headline:
    needs: history_verdicts
    columns:
      {suite: text, date_choice: text, metric_choice: text, data_date: text, age: text, gate: text, leader: text,
       metric: text, mean: number, delta: number, verdict: text, against: text}
    sql: >-
      select * from (
      select d.suite, d.date_choice, m.metric_choice, {date_text} as data_date,
      case when {days_old} = 0 then 'Today' when {days_old} = 1 then '1 day' else {days_old_text} || ' days' end as age,
      coalesce(g.state, 'No rules') as gate, v.system_name as leader, v.metric, v.mean, v.delta,
      coalesce(v.verdict, 'nothing to compare with') as verdict,
      coalesce(case when v.baseline_name = v.system_name then {reference_date_text} else v.baseline_name end, '') as against,
      row_number() over (partition by d.suite, d.date_choice, m.metric_choice
      order by case when v.verdict = 'better' then 0 when v.delta is not null then 1 else 2 end, m.direction * v.delta desc, v.system_name) as place
      from {dates} as d
      inner join {history_verdicts} as v on d.evaluation_id = v.evaluation_id
      inner join {metric_choices} as m on v.suite = m.suite and v.metric = m.metric
      inner join {trend} as t on v.evaluation_id = t.evaluation_id and v.system_name = t.system_name and v.metric = t.metric and t.dimension = 'all'
      left join (
      select evaluation_id, min(case when verdict = 'pass' then 'Pass' when is_accepted then 'Let through' when verdict = 'fail' then 'Fail' else 'Inconclusive' end) as state
      from {decisions} as g group by evaluation_id) as g on d.evaluation_id = g.evaluation_id
      ) as placed where place = 1
  # It is left out unless some date has a caveat.
  caveats:
    needs: trend
    columns: {suite: text, date_choice: text, caveat: text}
    sql: >-
      select d.suite, d.date_choice, coalesce(nullif(e.caveat, ''), 'There is none on this date.') as caveat
      from {dates} as d inner join {evaluations} as e on d.evaluation_id = e.evaluation_id
      where exists (select 1 from {evaluations} where caveat <> '')
  verdicts:
    needs: history_verdicts
    columns:
      {suite: text, date_choice: text, metric_choice: text, system_name: text, verdict: text,
       mean: number, change: number, ci_low: number, ci_high: number}
    sql: >-
      select d.suite, d.date_choice, m.metric_choice, v.system_name, v.mean,
      coalesce(v.delta, v.own_change) as change, coalesce(v.ci_low, v.own_change) as ci_low, coalesce(v.ci_high, v.own_change) as ci_high,
      coalesce(v.verdict, case when v.own_change = 0 then 'baseline' else 'nothing to compare with' end) as verdict
      from {dates} as d
      inner join (
      select v.*, case when v.system_name = e.baseline_name and count(*) over (partition by v.evaluation_id, v.metric) > 1 then 0 end as own_change
      from {history_verdicts} as v inner join {evaluations} as e on v.evaluation_id = e.evaluation_id) as v
      on d.evaluation_id = v.evaluation_id
      inner join {metric_choices} as m on v.suite = m.suite and v.metric = m.metric
  # These two have no column system_name, so that choosing a system never hides a failed rule.
  gate:
    needs: gate
    columns: {suite: text, date_choice: text, applies_to: text, rule: text, rule_segment: text, outcome: text, reason: text}
    sql: >-
      select d.suite, d.date_choice, g.rule, g.segment as rule_segment, g.reason,
      case when g.judge_name = 'all' then g.system_name else g.judge_name end as applies_to,
      g.verdict || case when g.is_accepted and g.verdict <> 'pass' then ' (accepted)' else '' end as outcome
      from {dates} as d inner join {decisions} as g on d.evaluation_id = g.evaluation_id
  gate_days:
    needs: gate
    columns: {suite: text, as_of_date: date, outcome: text}
    sql: >-
      select suite, as_of_date, verdict as outcome from {decisions} as g
      where evaluation_id in (select evaluation_id from {trend})
  trend:
    needs: trend
    columns: {suite: text, as_of_date: date, metric_choice: text, system_name: text, mean: number}
    sql: >-
      select t.suite, t.as_of_date, m.metric_choice, t.system_name, t.mean
      from {trend} as t inner join {metric_choices} as m on t.suite = m.suite and t.metric = m.metric
      where t.dimension = 'all'
  # Where there is a change to show, the baseline's own rows add nothing.
  segments:
    needs: trend
    columns:
      {suite: text, date_choice: text, metric_choice: text, system_name: text, segment_name: text, verdict: text,
       mean: number, delta: number, fall: number, n_queries: number}
    sql: >-
      select * from (
      select d.suite, d.date_choice, m.metric_choice, t.system_name, t.dimension || ': ' || t.segment as segment_name,
      t.mean, t.delta, coalesce(-m.direction * t.delta, 0) as fall, t.n_queries, coalesce(t.verdict, '') as verdict,
      count(t.delta) over (partition by t.evaluation_id, t.metric, t.dimension, t.segment) as n_changes
      from {dates} as d
      inner join {trend} as t on d.evaluation_id = t.evaluation_id
      inner join {split_dimensions} as split on t.evaluation_id = split.evaluation_id and t.dimension = split.dimension
      inner join {metric_choices} as m on t.suite = m.suite and t.metric = m.metric
      ) as every_system where delta is not null or n_changes = 0
  falls:
    needs: query_facts
    columns:
      {suite: text, date_choice: text, metric_choice: text, system_name: text, query_id: text, query_text: text, segment_name: text,
       weight: number, score: number, delta: number, fall: number}
    sql: >-
      select d.suite, d.date_choice, m.metric_choice, v.system_name, v.query_id, coalesce(f.query_text, v.query_id) as query_text,
      coalesce(s.segment_name, '') as segment_name, coalesce(v.weight, 1) as weight, v.value as score, v.delta,
      -m.direction * v.delta as fall
      from {dates} as d
      inner join {history_query_metrics} as v on d.evaluation_id = v.evaluation_id
      inner join {metric_choices} as m on v.suite = m.suite and v.metric = m.metric
      inner join {query_facts} as f on v.evaluation_id = f.evaluation_id and v.system_name = f.system_name and v.query_id = f.query_id
      left join {members} as s on v.evaluation_id = s.evaluation_id and v.query_id = s.query_id
      where m.direction * v.delta < 0
  moves:
    needs: history_changes
    columns:
      {suite: text, date_choice: text, system_name: text, query_text: text, segment_name: text, result: text, movement: text,
       grade: number, contribution: number}
    sql: >-
      select d.suite, d.date_choice, c.system_name, coalesce(c.query_text, c.query_id) as query_text,
      coalesce(s.segment_name, '') as segment_name, coalesce(c.title, c.doc_id) as result, c.movement, c.grade, c.delta as contribution
      from {dates} as d
      inner join {history_changes} as c on d.evaluation_id = c.evaluation_id
      left join {members} as s on c.evaluation_id = s.evaluation_id and c.query_id = s.query_id
      where c.delta < 0 and c.grade > 0
  causes:
    needs: causes
    columns: {suite: text, system_name: text, cause: text, n_queries: number, loss_share: number}
    sql: select s.suite, c.* from {causes} as c cross join {settings} as s
  opportunities:
    needs: opportunities
    columns: {suite: text, system_name: text, query_text: text, cause: text, better_result: text, loss_share: number}
    sql: >-
      select s.suite, o.system_name, coalesce(o.query_text, o.query_id) as query_text, o.cause,
      coalesce(o.title, o.doc_id, '') as better_result, o.loss_share
      from {opportunities} as o cross join {settings} as s
  health:
    needs: history_verdicts
    columns: {suite: text, as_of_date: date, system_name: text, weighted_zero_result_rate: number, coverage: number}
    sql: >-
      select distinct suite, as_of_date, system_name, weighted_zero_result_rate, coverage from {history_verdicts}
      where evaluation_id in (select evaluation_id from {trend})
  judges:
    needs: votes
    columns: {suite: text, judge_name: text, n_pairs: number, kappa: number, kappa_ci_low: number, kappa_ci_high: number, mean_bias: number}
    sql: select * from {judge_scorecard} where kappa is not null
  spend:
    needs: judge_costs
    columns: {suite: text, judge_name: text, n_calls: number, known_cost_usd: number, n_unknown_cost: number}
    sql: >-
      select e.suite, c.judge_name, c.n_calls, c.known_cost_usd, c.n_unknown_cost
      from {judge_costs} as c inner join {evaluations} as e on c.invocation_id = e.evaluation_id
      where c.price_source <> 'free'
  # The last evaluation has a figure for each day of its log. Other dates come from the history.
  online:
    needs: online_metrics
    columns: {suite: text, logged_on: date, system_name: text, click_through_rate: number, abandonment: number}
    sql: >-
      select suite, logged_on, system_name,
      max(case when measure = 'click_through_rate' then value end) as click_through_rate,
      max(case when measure = 'abandonment' then value end) as abandonment
      from (
      select suite, data_date as logged_on, system_name, measure, value from {online_metrics} where data_date is not null
      union all
      select h.suite, h.as_of_date, h.system_name, h.measure, h.value from {history_online} as h
      where h.evaluation_id in (select evaluation_id from {trend})
      and not exists (select 1 from {online_metrics} as o where o.suite = h.suite and o.data_date is not null
      and (o.data_date = h.as_of_date or o.evaluation_id = h.evaluation_id))
      ) as days group by suite, logged_on, system_name
