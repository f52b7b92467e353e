{#- Every caution and every finding of the gate, with its severity or verdict, and its sentence.

    A key is a code. What follows a / tells apart the wordings of one code, and what precedes a : is a kind of rule.
    In a sentence, {column} is filled in from the finding's row, as are {column:decimal} and {column:percent}.
    [setting] and [setting value] become a flag or a var, whichever the user is working with. -#}
{% macro catalogue() %}
{{ return({
    'low_coverage': ['warning', 'Coverage is too low to trust: only {coverage:percent} of the results of {system_name} have a label, weighted by rank,'
        ' and the rest count as not relevant. {how_to_fill_gaps}.'],
    'no_query_overlap': ['warning', '{system_name} has no results for any of the {n_queries} scored queries, so it scores 0 on each.'],
    'no_query_overlap/shared': ['warning', '{system_name} has no results for any of the {n_queries} scored queries.'],
    'failed_queries': ['warning', '{system_name} failed on {n_failed_queries} of {n_queries} queries. They are left out of its means and comparisons.'],
    'absent_queries': ['note', '{system_name} has no rows for {n_absent_queries} of {n_queries} queries. They score 0 where they have labels.'],
    'absent_queries/shared': ['note', '{system_name} has no rows for {n_absent_queries} of {n_queries} queries. They are left out of its means and comparisons.'],
    'unscored_queries': ['note', '{system_name} answers {n_unscored_queries} queries outside the query set. They are neither judged nor scored.'],
    'few_queries_compared': ['warning', 'Only {n_compared} of {n_intended} queries compare {system_name} with {baseline_name}: {n_failed} failed,'
        ' {n_absent} are absent from a run, and {n_not_sampled} were not sampled. rankmart__evidence accounts for them all, and for their weight.'],
    'missing_could_decide': ['warning', '{n_missing} absent or failed queries could decide the verdict on {system_name}: its {metric} delta could lie from'
        ' {value_min:decimal} to {value_max:decimal}. Add the missing queries to the run, with an empty doc_id if they have no results, or set [shared_queries].'],
    'too_few_queries': ['warning', 'With {n_weighted} paired queries, of which {n_differing} differ, no difference between {system_name} and the baseline'
        ' can reach significance by an exact test. Add queries.'],
    'too_few_queries/weighted': ['warning', 'With {n_weighted} paired queries, of which {n_differing} differ, and these weights, no difference between'
        ' {system_name} and the baseline can reach significance by an exact test. Add queries.'],
    'gaps_could_flip': ['note', 'The unlabelled results could flip the verdict on {system_name}: its {metric} delta could lie from {delta_min:decimal}'
        ' to {delta_max:decimal}. The table rankmart__labelling_queue lists what to label first.'],
    'fusion_follows_labels': ['warning', 'The search for {system_name} may favour its winner only because more of its results have labels:'
        ' {coverage:percent}, against {rival_coverage:percent} for {method} with the weights {weights}. That variant would be {possible_gain:decimal} ahead'
        ' if its unlabelled results were as good as its labelled ones. Add [judge] or label rankmart__pool, and search again.'],
    'fusion_without_labels': ['warning', 'The search for {system_name} had no labels to choose by, so {system_name} is plain reciprocal rank fusion.'],
    'fusion_of_ranks': ['note', 'The search for {system_name} tried only reciprocal rank fusion, because a run has no scores that can be added up.'],

    'baseline_by_alphabet': ['note', '{system_name} is the baseline only because it comes first in the alphabet. Name it with [baseline].'],
    'baseline_by_alphabet/rival': ['warning', '{system_name} is the baseline only because it comes first in the alphabet, and {rival_name} sounds like the real baseline.'
        ' Name it with [baseline].'],
    'reversed_ranks': ['warning', 'The lists of {system_name} were in rising order of score, like distances, so they are scored in reverse.'
        ' To keep their order, load them with --column engine_score=NAME. If the scores are right, sort the lists by them.'],
    'rising_scores': ['warning', 'The lists of {system_name} were in rising order of score, like distances, so they are scored in reverse.'
        ' To keep their order, load them with --column engine_score=NAME. If the scores are right, sort the lists by them.'],
    'query_ids_differ': ['warning', '{n_ids} query ids of {input_name} differ only in spelling from those of the query set, as "{its_id}" does from "{query_id}".{advice}'],
    'query_ids_differ/all': ['warning', 'No query id of {input_name}, such as "{its_id}", is in the query set, whose ids are like "{query_id}".'
        ' Check that both come from one collection, and that each id is read from the right column{column_hint}.'],
    'query_ids_differ/texts': ['warning', 'No query id of {input_name}, such as "{its_id}", is in the query set, whose ids are like "{query_id}".'
        ' Its ids are the texts of those queries. Use the text as the id everywhere{text_hint}.'],
    'doc_ids_differ': ['warning', '{n_ids} results of {system_name} have a label only under another spelling, as "{its_id}" has under "{doc_id}".{advice}'],
    'doc_ids_differ/all': ['warning', 'No top result of {system_name} has a label. For the query "{query_id}" it has the document "{its_id}", and the labels'
        ' have "{doc_id}". Check that both come from one collection, and that each id is read from the right column{column_hint}.'
        ' If the ids are right, add labels or a judge.'],

    'nothing_relevant': ['note', '{n_left_out} of {n_queries} queries have nothing relevant, and are left out of {metric}.'],
    'unlabelled_queries': ['note', '{n_unlabelled} queries have no labels, and are left out of the means. Label them, or leave them out of the query set.'],
    'unscored_labels': ['note', '{n_queries} labelled queries are not among the queries given, and are not scored.'],
    'not_resampled': ['note', 'Intervals and p-values come from the t-test. For resampled ones, run `rankmart build`.'],
    'suites_left_out': ['note', 'This is the suite {suite}. Left out: {other_suites}. Build each with [suite].'],
    'no_labels': ['note', 'There are no labels, so only the rankings are compared. To score them, give [qrels], [judgments] or [judge].'],
    'threshold_above_gold': ['warning', 'No gold label reaches the threshold of {threshold}: the highest is {top_gold_grade}. See [threshold] and [grade_map].'],
    'binary_gold': ['note', 'The gold labels are binary, so grade 1 counts as relevant.'],
    'steep_gain': ['warning', 'Gold grades reach {top_gold_grade}, so exponential gain lets the top grade outweigh all others. Consider [grade_map] or [gain linear].'],
    'other_conventions': ['note', '{metric} was asked for by the name that trec_eval or ir_measures gives it. They use linear gain, and count grade 1 as relevant.'
        ' For their figures, set [preset trec].'],
    'dbt_sample': ['warning', 'This build ran under dbt --sample, so it may have seen only part of the inputs.'
        ' It cannot pass the gate, and it is not recorded in the history. Build without --sample for a verdict.'],
    'sample': ['note', 'A sample of {n_scored} from a population of {n_population} queries is scored ({method}, seed {seed}).'],
    'not_weighted_again': ['note', 'The queries were drawn by traffic, so they are not weighted again.'],

    'private_doc_columns': ['note', 'These columns of the documents are not shown in tables or reports, nor sent to judges: {names}.'
        ' To use any, list it together with title and text in [doc_column].'],
    'private_query_columns': ['note', 'These columns of the queries are not published in the tables for BI: {names}. To publish any, name it with [query_column].'],
    'settings_kept': ['note', 'These settings are kept from the last evaluation: {names}. A flag overrides one, and --fresh forgets them all.'],
    'settings_changed': ['note', 'These settings have changed since the last evaluation: {names}.'],
    'grades_kept': ['note', 'The grades that were added from {names} still count. To score only the files named, add --fresh.'],
    'grades_left_out': ['warning', 'The human grades from {names} counted in the last evaluation, and do not count in this one.'
        ' They are still stored. To use them, name their files again.'],
    'grades_corrected': ['note', '{source_file} corrects {n_pairs} grades that an earlier file gave by the same rater. The later grades count.'],

    'mock_judge': ['warning', 'The mock judge gave {n_answers} of the answers. It only counts shared words, so these results are no signal of quality.'
        ' Use a real judge. To let the mock decide verdicts in a test, set [trust_judges].'],
    'votes_failed': ['warning', 'The judge {judge_name} gave no usable answer for {n_answers} {units}. Those count as missing votes, not as grade 0, and the next run'
        ' asks a live judge again.{cause}'],
    'votes_out_of_range': ['warning', 'The judge {judge_name} gave a grade outside 0-3 for {n_answers} {units}. Those count as missing votes, unless you set [clip_grades].'],
    'votes_no_text': ['warning', 'The judge {judge_name} skipped {n_answers} {units} whose query or document has no text. Give the texts with [queries] and [docs].'
        ' If they are in other columns than title and text, name those with [doc_column].'],
    'votes_over_budget': ['warning', 'The judge {judge_name} skipped {n_answers} {units} when the budget ran out. Run again, or raise the limit: no call is paid for twice.'],
    'votes_no_budget': ['warning', 'The judge {judge_name} was not asked about {n_answers} {units}, because no budget is set.'
        ' Set [max_judgments]. For a judge that reports its tokens, [max_cost] or [max_tokens] will do too.'],
    'votes_not_named': ['warning', 'The judge {judge_name} was not asked about {n_answers} {units}, because this command did not name it. It was kept from the last evaluation.'
        ' To pay for new calls, name it again.'],
    'votes_given_up': ['warning', 'The judge {judge_name} is no longer asked about {n_answers} {units}, because each attempt failed.'
        ' To ask again, raise attempts= in its spec, which is 2 by default.{cause}'],
    'votes_sampled': ['warning', 'The judge {judge_name} was not asked about {n_answers} {units}, because a build under --sample pays for nothing.'],
    'votes_stopped': ['warning', 'The judge {judge_name} was stopped with {n_answers} {units} left.{cause}'],
    'votes_pending': ['warning', 'The judge {judge_name} has not been asked about {n_answers} {units}. Run `rankmart build` to judge them.'],
    'model_version_changed': ['warning', 'The model behind the judge {judge_name} has changed: its server has reported both {one} and {other}.'
        ' Cached votes keep the version that gave them. Name a dated model, so that it cannot change.'],
    'judge_code_changed': ['warning', 'The file of the judge {judge_name} has changed since it gave some of the votes in use.'
        ' If its answers would differ now, change its `version` so that it is asked again.'],
    'no_quorum': ['warning', '{n_pairs} pooled pairs have fewer than the {n_needed} votes that they need, and stay unlabelled. See [min_votes].'],
    'unvalidated_judge': ['warning', 'The judge {judge_name} is unvalidated: it has voted on {n_pairs} pairs that people have graded, and needs 30 from 5 queries.'
        ' Add its votes on gold pairs, or have people grade 20 random queries, and give their grades as [audit]. To let it decide verdicts unchecked, set [trust_judges].'],
    'unvalidated_judge/live': ['warning', 'The judge {judge_name} is unvalidated: it has not been checked against gold.'
        ' Run it again with [calibrate], which takes {n_more} more calls. To let it decide verdicts unchecked, set [trust_judges].'],
    'unvalidated_judge/priced': ['warning', 'The judge {judge_name} is unvalidated: it has not been checked against gold.'
        ' Run it again with [calibrate], which takes {n_more} more calls for about ${cost:decimal}. To let it decide verdicts unchecked, set [trust_judges].'],
    'unvalidated_judge/poor': ['warning', 'The judge {judge_name} is unvalidated: nearly all of its {n_pairs} gold pairs are relevant, so nothing shows that it can spot'
        ' a poor result. Have people grade 20 random queries, and give their grades as [audit]. To let it decide verdicts unchecked, set [trust_judges].'],
    'judges_could_decide': ['warning', 'The verdict on {system_name} is not established, because errors of the judges could change it. With human labels,'
        ' its {metric} delta on these queries could lie from {human_low:decimal} to {human_high:decimal}. Have people grade the first pairs of rankmart__labelling_queue (`rankmart queue`).'],
    'unvalidated_pairwise_judge': ['note', 'The pairwise judge {judge_name} is unvalidated: no human preference was checked against it.'],
    'calibration': ['note', 'Calibrated panel, {applies_to}: {note}'],
    'calibration/regression': [none, 'Used a regression on {n_gold} gold pairs. `rankmart build` fits a finer model.'],
    'unstated_scale': ['warning', 'The highest gold grade is {top_gold_grade}, and the highest of the judges is {top_grade}. On two scales, equally good results'
        ' would get different scores. Say what the gold grades mean, as with [grade_map 0=0,1=1,2=3] (or 0=0,1=1,2=2 if the scale is the same).'],
    'unstated_scale/higher': ['warning', 'The highest gold grade is {top_gold_grade}, and the highest of the judges is {top_grade}. On two scales, equally good results'
        ' would get different scores. Say what the gold grades mean, as with [grade_map 0=0,1=1,2=1,3=2] (or 0=0,1=1,2=2,3=3 if the scale is the same).'],
    'idle_judge': ['note', 'The live judges had no gap to fill. To measure them against gold, set [calibrate].'],
    'empty_lists_left_out': ['warning', '{system_name} has no results for {n_queries} queries, which have no gold label and no judged result.'
        ' They are left out of its means, and do not score 0. Add gold labels for them.'],
    'chance_judge': ['warning', 'The judge {judge_name} has not been shown to beat chance: on {n_pairs} pairs, its correlation with human grades is {correlation:decimal}.'
        ' Check it on more gold, or use another judge. To let it decide verdicts anyway, set [trust_judges].'],
    'few_checked_queries': ['warning', 'The judges were checked on human grades from only {n_queries} queries, so the intervals of their scorecard are too narrow.'
        ' Add grades on more.'],
    'uneven_scorecard': ['note', 'The judge {judge_name} was checked on {n_pairs} pairs and another on {n_most}, so their rows are not comparable.'
        ' rankmart__agreement compares them on the pairs that they share.'],
    'rater_disputes': ['note', 'The raters differ on {n_disputed} of the {n_pairs} pairs that several of them graded. rankmart__disputes lists them.'],
    'rater_disputes/alpha': ['note', 'The raters differ on {n_disputed} of the {n_pairs} pairs that several of them graded, at an ordinal alpha of {alpha:decimal}.'
        ' rankmart__disputes lists them.'],

    'click_labels': ['warning', '{n_labels} labels come from clicks. Clicks favour the system that was logged, because a result that it never showed has no clicks.'],
    'position_bias_not_fitted': ['warning', 'Position bias is taken from the click rate of each position, which overstates it, since better results are shown higher.'
        ' Only {n_pairs} clicked pairs were seen at several positions, too few to fit a position-based model.'],
    'position_bias_not_fitted/dbt': ['warning', 'Position bias is taken from the click rate of each position, which overstates it, since better results are shown higher.'
        ' {n_pairs} clicked pairs were seen at several positions. `rankmart build` fits a position-based model, if there are enough of them.'],
    'thin_clicks': ['note', 'The judge clicks votes on {n_votes} of the {n_pairs} logged pairs. The others were shown too rarely: see [min_expected_clicks].'],
    'thin_clicks/none': ['warning', 'The judge clicks votes on {n_votes} of the {n_pairs} logged pairs. They were all shown too rarely: see [min_expected_clicks].'],
    'clicks_without_impression': ['warning', 'In the search log, {n_unshown} clicks have no impression with a document and a position, and are left out.'],
    'impressions_without_position': ['warning', 'In the search log, {n_unplaced} impressions have no position, and are left out.'],
    'impressions_without_query': ['warning', 'In the search log, {n_blank} impressions have no query, and count only in the online figures.'],
    'repeated_impressions': ['warning', 'In the search log, {n_repeating} searches have several documents at one position, and each counts as an impression.'
        ' Let the positions continue from page to page, and give each search its own search_id.'],
    'overlapping_logs': ['warning', 'Search logs that were loaded separately share {n_dates} dates, so a search that is in both counts twice.'
        ' Name all the files in one command, which counts each search once.'],
    'no_searches': ['note', 'There are no online figures. They need a log with a row for each result shown, and a search_id.'],

    'unscored_cases': ['warning', 'The mean of {scorer} for {system_name} covers {n_scored} of {n_cases} cases: the task failed on {n_task_failures},'
        ' and the scorer raised on {n_errors} and declined {n_declined}.'],
    'failed_repeats': ['warning', '{system_name} failed on {n_failed_trials} of its {n_trials} repeats. Each case is scored on its remaining repeats.'],
    'unvalidated_scorer': ['warning', 'The scorer {scorer} of {system_name} is unvalidated: it asks a model, and was never checked against human scores.'],
    'few_human_scores': ['note', 'The scorer {scorer} of {system_name} was checked on only {n_human} human scores. About 20 are needed to rely on it.'],
    'different_cases': ['note', '{n_cases} cases of {system_name} share an id with a case of the baseline, but have a different input. They are not compared.'],

    'audit_leaked': ['warning', 'The audit cannot correct the figures, because its results have far more gold labels than the others. Either its grades were'
        ' also given as [qrels], or it is not a random sample. Evaluate again without them among the gold labels, or draw a new audit.'],
    'audit_outdated': ['warning', 'The audit cannot correct the figures, because the runs, queries, gold labels or metrics have changed since it was drawn.'
        ' Evaluate as before, or draw another round with `rankmart audit --budget N`. The grades so far are used again.'],
    'audit_round_missing': ['warning', 'The audit cannot correct the figures, because the grades of an earlier round are missing. Give its sheet too.'
        ' `rankmart audit --budget 0` writes it again.'],
    'audit_unfinished': ['warning', 'The audit cannot correct the figures, because over a quarter of the results of its queries have no human grade,'
        ' which can happen when a run has changed. `rankmart audit --budget 0` writes those results.'],
    'audit_too_small': ['warning', 'The audit is too small to correct this. It needs at least 5 queries on which the systems differ, and 20 pairs'
        ' if pairs were drawn. Draw more with `rankmart audit`.'],
    'audit_of_pairs': ['note', 'An audit of drawn pairs corrects only dcg, precision and rbp, and not against a reference.'
        ' To correct the rest, audit whole queries with `rankmart audit --size N`.'],
    'audit_partial': ['warning', '{n_ungraded_pairs} results of the audited queries have no human grade. They keep their labels, and the intervals'
        ' are widened by what they could change. `rankmart audit --budget 0` writes them again.'],
    'audit_partial/drawn': ['warning', 'The audit drew {n_drawn} times, and {n_ungraded} of those {unit} draws have no grade. They are taken to be like the others.'
        ' If they were skipped for being hard, that biases the correction. `rankmart audit --budget 0` writes them again.'],
    'audit_small': ['warning', 'The audit is too small to rely on: only {n_graded} {unit} draws are graded. Corrected intervals need about 20 queries or 100 pairs.'],
    'audit_not_our_draw': ['note', 'The audited queries are not those that `rankmart audit --size` draws. The corrected figures hold only if they were picked at random.'],
    'audit_not_our_draw/pairs': ['note', '{n_pairs} grades of the audit are on pairs that were not drawn, so they correct nothing. Give them with [qrels].'],
    'audit_open': ['note', 'About {labels_needed} more labels would settle the verdict on {system_name}, if its delta stays where it is.'],
    'audit_open/hopeless': ['note', 'More labels would probably not settle the verdict on {system_name}: its delta is too small for this many queries.'],

    'step/queue': [none, 'Have people grade the first pairs of rankmart__labelling_queue (`rankmart queue`), or set [trust_judges].'],
    'figure/depth': [none, '{baseline_name} to a depth of {kept_depth}'],
    'figure/mean': [none, '{metric} is {figure:decimal}'],
    'figure/equal': [none, '{metric} is the same as for {other_side}'],
    'figure/worse': [none, '{metric} is {change:decimal} worse than for {other_side}'],
    'figure/better': [none, '{metric} is {change:decimal} better than for {other_side}'],
    'figure/labels': [none, '{figure_text} ({n_compared} of {n_intended} queries compared)'],
    'figure/zeros': [none, '{figure_text} ({n_compared} of {n_intended} queries compared, and those whose judged results are all bad count as 0)'],
    'figure/audit': [none, 'Corrected by the audit, {figure_text} ({n_audited} of {n_intended} queries audited)'],

    'metric:only_baseline_has_metric': ['inconclusive', 'No system but the baseline has {metric}. Name another metric in the rule.'],
    'metric:no_system': ['inconclusive', 'There is no system {system_name}. Add its run, or correct the rule.'],
    'metric:no_metric': ['inconclusive', '{metric} was not computed. Evaluate with it among the metrics.'],
    'metric:system_lacks_metric': ['inconclusive', '{system_name} is not scored on {metric}. Give a rule for each metric, as METRIC=V.'],
    'metric:no_dimension': ['inconclusive', 'There is no dimension {dimension}. Name it in [stratify], and evaluate again.'],
    'metric:empty_segment': ['inconclusive', 'No query of {system_name} is in this segment. Check its definition.'],
    'metric:not_sampled': ['inconclusive', 'None of the {n_intended} queries of this segment is in the sample. Draw it with [sample_by], or score them all.'],
    'metric:nothing_to_compare': ['inconclusive', '{system_name} has nothing to be compared with. Add a run, or set [reference]. With the feature reference, the next date is compared with this one.'],
    'metric:no_reference': ['inconclusive', 'The history has no such earlier evaluation. `previous` means the last one that passed, was accepted, or had no rules.'
        ' To make this evaluation the starting point, run it once with [accept].'],
    'metric:kept_too_shallow': ['inconclusive', '{metric} looks deeper than the {kept_depth} results that one of the two evaluations kept. Evaluate both with [history_depth] {k}.'],
    'metric:traffic_not_sampled': ['inconclusive', 'The sample of {n_asked} misses busy queries that carry {busy_not_sampled_share:percent} of the weight.'
        ' Draw it with [sample_weight].'],
    'metric:many_failed': ['inconclusive', '{n_failed} of {n_asked} {units} failed, which is {share_failed:percent} of those that count.'
        ' Run them again, or lower [min_answered].'],
    'metric:repeats_failed': ['inconclusive', '{n_failed_repeats} of {n_repeats} repeats failed. `rankmart show --failed` says why.'],
    'metric:reference_not_rerun': ['inconclusive', 'Only {n_shared_queries} of the {n_reference_queries} queries or cases of the reference were run with'
        ' the same input. Run them all, or lower [min_present].'],
    'metric:few_scores': ['inconclusive', '{n_unlabelled} of {n_asked} {units} have no score of {metric}. `rankmart show` says why. Fix those, or lower [min_coverage].'],
    'metric:repeats_unscored': ['inconclusive', '{n_unscored_repeats} of {n_repeats} repeats have no score of {metric}. `rankmart show` says why.'],
    'metric:few_labels': ['inconclusive', 'Only {coverage:percent} of the results of {system_name} have a label, as {metric} weighs them, over {n_asked} queries.'
        ' {how_to_fill_gaps}. For labels that are sparse by design, set [min_coverage 0].'],
    'metric:few_labels/baseline': ['inconclusive', 'Only {baseline_coverage:percent} of the results of {baseline_name} have a label, as {metric} weighs them, over {n_asked} queries.'
        ' {how_to_fill_gaps}. For labels that are sparse by design, set [min_coverage 0].'],
    'metric:few_labels/both': ['inconclusive', 'Only {coverage:percent} of the results of {system_name} have a label, and {baseline_coverage:percent} of those of'
        ' {baseline_name}, as {metric} weighs them, over {n_asked} queries. {how_to_fill_gaps}. For labels that are sparse by design, set [min_coverage 0].'],
    'metric:no_value': ['inconclusive', 'None of {n_asked} {units} has a value for {metric}: {n_absent} are absent from a run, and {n_unlabelled} have no label.'
        ' Check the query ids, and label some relevant results.'],
    'metric:baseline_has_no_results': ['inconclusive', '{baseline_name} has no results for any of {n_asked} {units}. Check its query ids.'],
    'metric:too_few_queries': ['inconclusive', 'With {n_weighted} queries an exact test can never reach alpha. Add queries, or turn off [significant_only].'],
    'metric:no_p_value': ['inconclusive', '{summary}, past the limit of {allowed:decimal}, and no query with a weight can be tested.'],
    'metric:many_absent': ['inconclusive', '{n_absent} of {n_asked} {units} are absent from {compared_runs}, which is {share_absent:percent} of those that count.'
        ' Check the query ids. For a query with no results, add a row with an empty doc_id. Or lower [min_present].'],
    'metric:no_power': ['inconclusive', '{summary}, past the limit of {allowed:decimal}. Only {n_differing} queries differ, so an exact test can never reach alpha.'
        ' Add queries, or turn off [significant_only].'],
    'metric:no_power/weighted': ['inconclusive', '{summary}, past the limit of {allowed:decimal}. Only {n_differing} queries differ, worth {n_effective} of equal weight,'
        ' so an exact test can never reach alpha. Add queries, or turn off [significant_only].'],
    'metric:missing_could_decide': ['inconclusive', '{summary}, but {n_missing} absent or failed queries could decide: the drop could lie from {best_loss:decimal} to'
        ' {worst_loss:decimal}, and the limit is {allowed:decimal}. Add the missing queries to the run, with an empty doc_id if they have no results, or evaluate with [shared_queries].'],
    'metric:missing_could_decide/floor': ['inconclusive', '{summary}, but {n_missing} absent or failed queries could decide: it could lie from {value_min:decimal} to'
        ' {value_max:decimal}, and the limit is {limit_value:decimal}. Add the missing queries to the run, with an empty doc_id if they have no results, or evaluate with [shared_queries].'],
    'metric:ungraded_could_decide': ['inconclusive', '{summary}, but results without a human grade could move it by {doubt:decimal}, across the limit.'
        ' `rankmart audit --budget 0` writes the ungraded results of this evaluation. To have the results of a reference graded, give its run as the baseline.'],
    'metric:audit_too_weak': ['inconclusive', '{summary}, but {n_audited} audited queries are too few to tell which side of the limit it is on.'
        ' Draw more with `rankmart audit`.'],
    'metric:judges_could_decide': ['inconclusive', '{summary}, but that is not established. With human labels in place of those of the judges, the {statistic}'
        ' could lie from {human_low:decimal} to {human_high:decimal}, on either side of the limit. {judges_step}'],
    'metric:uneven_labels': ['inconclusive', '{summary}, but only {baseline_coverage:percent} of the results of {baseline_name} have a label, against {coverage:percent}'
        ' for {system_name}. If its unlabelled results are as good as its others, the limit is broken. {how_to_fill_gaps}.'],
    'metric:likely_drop': ['inconclusive', '{summary}, past the limit of {allowed:decimal}. That is not significant (adjusted p {p_text}), but a one-sided test'
        ' of this system alone finds the drop. Add queries, or evaluate with fewer candidates.'],
    'metric:broken': ['fail', '{summary}, past the limit of {allowed:decimal}.'],
    'metric:broken/tested': ['fail', '{summary}, past the limit of {allowed:decimal} (adjusted p {p_text}).'],
    'metric:broken/floor': ['fail', '{summary}, under the floor of {limit_value:decimal}.'],
    'metric:not_significant': ['pass', '{summary}, past the limit of {allowed:decimal}. It passes only because it is not significant (adjusted p {p_text}).'],
    'metric:not_significant/power': ['pass', '{summary}, past the limit of {allowed:decimal}. It passes only because it is not significant (adjusted p {p_text}).'
        ' The smallest drop that could have been detected is about {min_detectable_delta:decimal}.'],
    'metric:holds': ['pass', '{summary}, and the limit is a drop of {allowed:decimal}.'],
    'metric:holds/floor': ['pass', '{summary}, and the floor is {limit_value:decimal}.'],
    'metric:holds/one': ['pass', '{summary}, and the limit is a drop of {allowed:decimal}. If you meant a point, write 0.01; a share is written as 1%.'],

    'kappa:no_judge': ['inconclusive', 'There is no such judge. Add one, or correct the rule.'],
    'kappa:no_votes': ['inconclusive', '{judge_name} gave no usable vote. The cautions say why.'],
    'kappa:no_gold_votes': ['inconclusive', '{judge_name} voted on no gold pair. Evaluate with gold labels and [calibrate], with a budget that is large enough for the gold pairs.'],
    'kappa:few_gold_votes': ['inconclusive', '{judge_name} gave a usable vote on only {n_answered} of the {n_asked} pairs put to it. The cautions say why.'
        ' To ask about fewer, set [calibration_sample].'],
    'kappa:few_pairs': ['inconclusive', '{judge_name} has voted on only {n_pairs} {pair_kind} pairs, and a kappa needs 30. Add human grades, or the votes of that judge on pairs that have human grades.'],
    'kappa:undefined': ['inconclusive', 'The kappa of {judge_name} is undefined. Add gold pairs of different grades.'],
    'kappa:broken': ['fail', 'The kappa of {judge_name} is {value:decimal} on {n_pairs} {pair_kind} pairs, under the floor of {limit_value:decimal}.'],
    'kappa:holds': ['pass', 'The kappa of {judge_name} is {value:decimal} on {n_pairs} {pair_kind} pairs, and the floor is {limit_value:decimal}.'],

    'online:no_segments': ['inconclusive', '{metric} is measured on all searches together. Remove by={dimension} from the rule.'],
    'online:no_earlier_figure': ['inconclusive', '{metric} is {figure:decimal}, and there is no earlier figure or other logged system to compare it with.'
        ' To make this evaluation the starting point, run it once with [accept].'],
    'online:few_searches': ['inconclusive', '{metric} is {figure:decimal}, but a rule needs at least 30 searches on each side, and {system_name} has {n_searches}.'],
    'online:likely_drop': ['inconclusive', '{metric} is {figure:decimal}, against {other_value:decimal} for {other_name}. That is past the limit of {allowed:decimal},'
        ' and a one-sided test finds it, although it is not significant.'],
    'online:broken': ['fail', '{metric} is {figure:decimal}, against {other_value:decimal} for {other_name}. That is worse by more than the limit of {allowed:decimal}.'],
    'online:broken/floor': ['fail', '{metric} is {figure:decimal} over {n_searches} searches, under the floor of {limit_value:decimal}.'],
    'online:not_significant': ['pass', '{metric} is {figure:decimal}, against {other_value:decimal} for {other_name}. That is past the limit of {allowed:decimal},'
        ' and passes only because it is not significant.'],
    'online:holds': ['pass', '{metric} is {figure:decimal}, against {other_value:decimal} for {other_name}, and the limit is {allowed:decimal} worse.'],
    'online:holds/floor': ['pass', '{metric} is {figure:decimal} over {n_searches} searches, and the floor is {limit_value:decimal}.'],

    'win_rate:no_result': ['inconclusive', 'There is no such pairwise result. Evaluate with [pairwise_judge], or correct the rule.'],
    'win_rate:mock_judge': ['inconclusive', '{judge_name} is a mock, which only counts shared words. Use a real judge, or set [trust_judges].'],
    'win_rate:many_failed': ['inconclusive', '{n_failed} of {n_queries} queries failed. Run them again, or lower [min_answered].'],
    'win_rate:few_judged': ['inconclusive', 'Only {n_judged} of the {n_differing} lists that differ were judged. Run again, with a budget that covers them all.'],
    'win_rate:many_absent': ['inconclusive', '{n_absent} of {n_queries} queries are absent from a run.'
        ' Check the query ids. For a query with no results, add a row with an empty doc_id. Or lower [min_present].'],
    'win_rate:missing_could_decide': ['inconclusive', '{n_unknown} absent or failed queries could decide the win rate.'
        ' Add the missing queries to the run, with an empty doc_id if they have no results, or evaluate with [shared_queries].'],
    'win_rate:inconsistent': ['inconclusive', 'The judge changed its answer too often when the two lists were swapped. Try a stronger judge.'],
    'win_rate:all_tie': ['pass', 'All {ties} queries tie.'],
    'win_rate:broken': ['fail', 'By {judge_name}, the win rate is {value:decimal} ({wins} wins, {losses} losses), under the floor of {limit_value:decimal}.'],
    'win_rate:holds': ['pass', 'By {judge_name}, the win rate is {value:decimal} ({wins} wins, {losses} losses), and the floor is {limit_value:decimal}.'],
}) }}
{% endmacro %}
