{#- The one definition of each setting: its flag, its var and its key in rankmart.yml.
    `commas` marks values that are not split at commas, and `gate` those that `rankmart gate` takes. -#}
{% macro setting_definitions() %}
{{ return({
    'suite': {
        'kind': 'text', 'default': None,
        'help': 'The suite to work on, with its own inputs, settings and history. Default: the suite named default, or else the first one.',
    },
    'as_of': {
        'kind': 'date', 'default': None,
        'help': 'The date of the data. An input with a data_date column gives only its rows of that date. Default: the latest date of the runs.',
    },
    'metric': {
        'kind': 'list',
        'default': ['ndcg@5', 'ndcg@10', 'precision@5', 'recall@10', 'mrr', 'map'],
        'help': 'A metric to compute, such as ndcg@10, map:rel1 or ndcg@10:judged. The names of trec_eval and ir_measures work too.',
    },
    'baseline': {
        'kind': 'text', 'default': None,
        'help': 'The system that the others are compared with. Default: the first run named.',
    },
    'fuse': {
        'kind': 'mapping', 'default': {}, 'commas': True,
        'help': 'Add a system that fuses runs, as NAME=METHOD,of=RUN+RUN. METHOD is rrf, minmax, zscore, or best to search for one.',
    },
    'preset': {
        'kind': 'text', 'default': None, 'choices': ['trec'],
        'help': 'A bundle of settings. With trec, scores match those of trec_eval -c. Other settings override the preset.',
    },
    'gain': {
        'kind': 'gain', 'default': 'exponential', 'choices': ['exponential', 'linear'],
        'help': 'What a grade is worth in DCG: exponential (2^grade - 1), linear, or a table such as 1=0.01,2=0.1,3=1.',
    },
    'threshold': {
        'kind': 'integer', 'default': None, 'min': 1,
        'help': 'The lowest grade that is relevant. Default: 2, or 1 when gold labels are binary.',
    },
    'nothing_relevant': {
        'kind': 'text', 'default': 'skip', 'choices': ['skip', 'zero'],
        'help': 'Whether a labelled query with nothing relevant is left out or scores 0.',
    },
    'depth': {
        'kind': 'integer', 'default': None, 'min': 1,
        'help': 'Shorten every run to this many results for each query.',
    },
    'pool_depth': {
        'kind': 'integer', 'default': None, 'min': 1,
        'help': 'How many of the top results judges label. Default: the cutoff of the primary metric, or else 10.',
    },
    'grade_map': {
        'kind': 'mapping', 'default': {},
        'help': 'Grades for gold labels on another scale, such as E=3,S=2,C=1,I=0.',
    },
    'grade_map_for': {
        'kind': 'mapping', 'default': {}, 'commas': True,
        'help': 'A grade map for one input, as INPUT=1=0,2=1. INPUT is a file, its name, or qrels, judgments or audit.',
    },
    'fractional_grades': {
        'kind': 'boolean', 'default': False,
        'help': 'Score human grades such as 2.33 as they are, and do not round the median of raters.',
    },
    'stratify': {
        'kind': 'list', 'default': [],
        'help': 'A query column to break results down by, or several to cross, as in intent+device.',
    },
    'segment': {
        'kind': 'mapping', 'default': {}, 'commas': True,
        'help': 'A segment of your own, as NAME="SQL predicate" over the query columns.',
    },
    'latin_language': {
        'kind': 'text', 'default': 'en',
        'help': 'The language to assume for a query in Latin script.',
    },
    'sample': {
        'kind': 'text', 'default': None,
        'help': 'Score a sample of the queries: a count (200), a fraction (0.1) or 10%.',
    },
    'sample_by': {
        'kind': 'list', 'default': [],
        'help': 'A query column to stratify the sample by. Each of its values keeps its share of the queries.',
    },
    'sample_min': {
        'kind': 'integer', 'default': 1, 'min': 0,
        'help': 'The fewest queries to draw from each stratum.',
    },
    'sample_weight': {
        'kind': 'text', 'default': None,
        'help': 'A query column of traffic, to draw busy queries more often.',
    },
    'weight': {
        'kind': 'text', 'default': None,
        'help': 'A query column of traffic weights for means, intervals and tests, or none. Default: the column weight, if there is one.',
    },
    'query_value': {
        'kind': 'text', 'default': None,
        'help': 'A query column, such as revenue, that says how much a query is worth fixing. Default: its weight.',
    },
    'repeats_by': {
        'kind': 'list', 'default': [],
        'help': 'A column of the documents, such as family, whose repeats in the top results are listed. Titles are always compared.',
    },
    'test': {
        'kind': 'text', 'default': 'sign_flip', 'choices': ['sign_flip', 't'],
        'help': 'The significance test. sign_flip resamples in Python. The t-test is used wherever Python has not run.',
    },
    'alpha': {
        'kind': 'number', 'default': 0.05, 'min': 0.0001, 'max': 0.5, 'gate': True,
        'help': 'A difference is significant when its adjusted p-value is at most this.',
    },
    'target_delta': {
        'kind': 'number', 'default': 0.02, 'min': 0.000001,
        'help': 'The smallest difference that matters. It is the margin of equivalence, and the number of queries needed is worked out for it.',
    },
    'holdout': {
        'kind': 'text', 'default': None,
        'help': 'Hold out this share of the queries, such as 50%. The best system is chosen on the rest, and tested on these.',
    },
    'seed': {
        'kind': 'integer', 'default': 0, 'min': 0,
        'help': 'The seed of all resampling and sampling.',
    },
    'min_coverage': {
        'kind': 'number', 'default': 0.8, 'min': 0, 'max': 1, 'gate': True,
        'help': 'The share of the results that must have a label, as the metric weighs their ranks.',
    },
    'min_answered': {
        'kind': 'number', 'default': 0.8, 'min': 0, 'max': 1, 'gate': True,
        'help': 'The share of the queries that must not have failed.',
    },
    'min_present': {
        'kind': 'number', 'default': 0.8, 'min': 0, 'max': 1, 'gate': True,
        'help': 'The share of the queries that must be in the runs.',
    },
    'shared_queries': {
        'kind': 'boolean', 'default': False,
        'help': 'Leave out the queries that a run lacks, and compare two systems only on the queries that both answered.',
    },
    'judge': {
        'kind': 'list', 'default': [], 'commas': True,
        'help': 'A judge that fills label gaps: openai=MODEL[,OPTION=VALUE...], sql=SCHEMA.FUNCTION, mock or module:Class.',
    },
    'pairwise_judge': {
        'kind': 'list', 'default': [], 'commas': True,
        'help': 'A judge that compares the top results of each system with those of the baseline.',
    },
    'guidelines': {
        'kind': 'text', 'default': None,
        'help': 'The text of your grading guidelines. It is added to the prompt of each LLM judge that names no file of its own.',
    },
    'calibrate': {
        'kind': 'boolean', 'default': False,
        'help': 'Also ask live judges about gold pairs, to check and calibrate them. Those pairs keep their gold labels.',
    },
    'calibration_sample': {
        'kind': 'integer', 'default': None, 'min': 1,
        'help': 'Calibrate on only this many gold pairs.',
    },
    'aggregate': {
        'kind': 'text', 'default': None,
        'choices': ['majority', 'mean', 'median', 'min', 'max', 'calibrated'],
        'help': 'How the votes of a panel become one grade. Default: calibrated where judges have voted on gold pairs, else majority.',
    },
    'trust_judges': {
        'kind': 'boolean', 'default': False, 'gate': True,
        'help': 'Let the labels of any judge decide verdicts, with no check and no allowance for its errors.',
    },
    'min_votes': {
        'kind': 'integer', 'default': None, 'min': 1,
        'help': 'How many votes a pair needs to get a label. Default: a strict majority of the panel.',
    },
    'click_days': {
        'kind': 'integer', 'default': None, 'min': 1, 'max': 36500,
        'help': 'How many days of the search log the judge named clicks reads, up to the date of the data. Default: all.',
    },
    'min_expected_clicks': {
        'kind': 'number', 'default': 3, 'min': 0,
        'help': 'The judge named clicks votes on a result only if an average result, shown as often and as high, would have had this many clicks.',
    },
    'clip_grades': {
        'kind': 'boolean', 'default': False,
        'help': 'Move a judge grade outside 0-3 to the nearest end, instead of counting the vote as failed.',
    },
    'max_cost': {
        'kind': 'number', 'default': None, 'min': 0,
        'help': 'The most that one build may spend on judges, in US dollars.',
    },
    'max_tokens': {
        'kind': 'integer', 'default': None, 'min': 0,
        'help': 'The most tokens, in and out, that one build may use.',
    },
    'max_judgments': {
        'kind': 'integer', 'default': None, 'min': 0,
        'help': 'The most judge calls that one build may make. 0 uses only the ledger.',
    },
    'price': {
        'kind': 'mapping', 'default': {}, 'commas': True,
        'help': 'The price of a model, as MODEL=IN,OUT[,CACHED_IN] in dollars per million tokens.',
    },
    'price_file': {
        'kind': 'text', 'default': None,
        'help': 'A YAML or JSON file of model prices.',
    },
    'concurrency': {
        'kind': 'integer', 'default': 8, 'min': 1, 'max': 1024,
        'help': 'How many calls may be in flight.',
    },
    'timeout': {
        'kind': 'number', 'default': 120, 'min': 0.01,
        'help': 'How many seconds to wait for a reply.',
    },
    'retries': {
        'kind': 'integer', 'default': 4, 'min': 0,
        'help': 'How often a call is tried again after a timeout, a dropped connection or a 5xx.',
    },
    'max_retry_wait': {
        'kind': 'number', 'default': 30, 'min': 0,
        'help': 'The most seconds to wait before a retry, whatever Retry-After asks for.',
    },
    'rate_limit_wait': {
        'kind': 'number', 'default': 300, 'min': 0,
        'help': 'How many seconds to keep trying while a server answers every call with a 429.',
    },
    'min': {
        'kind': 'rules', 'default': [], 'gate': True,
        'help': 'Fail if a mean is under this. Write it as [METRIC=]V[,system=NAME][,by=DIMENSION].',
    },
    'max_drop': {
        'kind': 'rules', 'default': [], 'gate': True,
        'help': 'Fail if a system is worse than the baseline by more than this. Write it as [METRIC=]V[,system=NAME][,by=DIMENSION].',
    },
    'max_relative_drop': {
        'kind': 'rules', 'default': [], 'gate': True,
        'help': 'Fail if a system is worse than the baseline by more than this share of the baseline mean, such as 0.02 or 2%.',
    },
    'significant_only': {
        'kind': 'boolean', 'default': False, 'gate': True,
        'help': 'Let a drop that exceeds its limit pass, unless a test finds it at the level alpha.',
    },
    'min_kappa': {
        'kind': 'rules', 'default': [], 'gate': True,
        'help': 'Fail if a judge agrees with the gold labels at a kappa under this. Write it as V[,judge=NAME].',
    },
    'min_win_rate': {
        'kind': 'rules', 'default': [], 'gate': True,
        'help': 'Fail if the pairwise win rate is under this. Write it as V[,system=NAME][,judge=NAME].',
    },
    'require_rules': {
        'kind': 'boolean', 'default': False,
        'help': 'Stop with an error if no rule is set. This catches a rule whose var is misspelt.',
    },
    'warn_only': {
        'kind': 'boolean', 'default': False, 'gate': True,
        'help': 'Report a gate that does not pass, without failing the command or the dbt build.',
    },
    'accept': {
        'kind': 'boolean', 'default': False, 'gate': True,
        'help': 'Accept this one evaluation whatever the gate says, so that later ones are compared with it. The history records this. Give it only on the command line.',
    },
    'reference': {
        'kind': 'text', 'default': None, 'gate': True,
        'help': 'Measure drops from an earlier evaluation: previous, a number of days back such as 7d, an evaluation number, a commit or a .duckdb export. Default for one system: the date before.',
    },
    'history_depth': {
        'kind': 'integer', 'default': None, 'min': 1,
        'help': 'How many results of each ranking are kept for later comparisons. Default: 100, or the deepest cutoff.',
    },
    'query_history_days': {
        'kind': 'integer', 'default': 90, 'min': 0, 'max': 36500,
        'help': 'How many days of per-query values the history keeps.',
    },
    'doc_column': {
        'kind': 'list', 'default': [],
        'help': 'A column of the documents that may reach the result tables and the judges, such as brand. Default: title and text.',
    },
    'query_column': {
        'kind': 'list', 'default': [],
        'help': 'A column of the queries to publish in the tables for BI, beside those that other settings use.',
    },
    'memory_limit': {
        'kind': 'text', 'default': None,
        'help': 'A memory budget for a DuckDB file, such as 1GB. Beyond it the database spills to disk, and files are read one at a time.',
    },
    'ledger': {
        'kind': 'text', 'default': None,
        'help': 'The journal file of judge calls. Default: beside the database.',
    },
    'ledger_schema': {
        'kind': 'text', 'default': None,
        'help': 'The schema of the ledger table, so that several targets can share it. Default: the schema of the target.',
    },
}) }}
{% endmacro %}


{#- Bundles of settings that lie between the defaults and what the user sets. -#}
{% macro setting_presets() %}
{{ return({
    'trec': {'gain': 'linear', 'threshold': 1, 'nothing_relevant': 'zero'},
    'demo': {
        'baseline': 'bm25', 'stratify': ['intent'], 'query_column': ['traffic_band'], 'doc_column': ['title', 'text', 'brand', 'category'],
    },
}) }}
{% endmacro %}
