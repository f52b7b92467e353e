{#- The history is written from this model, so it waits for everything that could fail. #}
-- depends_on: {{ ref('rankmart__cautions') }}
-- depends_on: {{ ref('rankmart__segment_metrics') }}
{%- for feature, names in {
    'gate': ['int_rankmart__metric_verdicts'],
    'reference': ['rankmart__reference_evidence', 'int_rankmart__date_changes'],
    'leaderboard': ['rankmart__leaderboard'],
    'holdout': ['rankmart__holdout'],
    'segment_tests': ['rankmart__segment_comparisons'],
    'changes': ['rankmart__query_contributions', 'rankmart__result_changes', 'rankmart__missed_documents', 'rankmart__overlap'],
    'diagnosis': ['rankmart__causes', 'rankmart__opportunities', 'rankmart__loss_patterns', 'rankmart__repeats'],
    'fusion': ['rankmart__fusions'],
    'judges': ['int_rankmart__win_rate_verdicts'],
    'clicks': ['int_rankmart__online_verdicts'],
    'agreement': ['int_rankmart__kappa_verdicts', 'rankmart__confusion', 'rankmart__disagreements', 'rankmart__segment_agreement'],
    'audit': ['rankmart__corrected_metrics', 'rankmart__corrected_comparisons'],
    'unknowns': ['rankmart__labelling_queue'],
    'evals': ['rankmart__spans', 'int_rankmart__repeat_counts'],
    'pool': ['rankmart__docs'],
    'costs': ['rankmart__judge_costs'],
}.items() if rankmart.feature_is_on(feature) %}
{%- for name in names %}
-- depends_on: {{ ref(name) }}
{%- endfor %}
{%- endfor %}

select 'runs' as input_kind, input_name, fingerprint, source_file, load_id
from ({{ rankmart.run_fingerprints() }}) as runs

union all

select input_kind, input_name, digest as fingerprint, source_file, load_id
from {{ ref('rankmart__inputs') }}
where input_kind <> 'runs' and load_id is not null

{%- set grade = 'cast(round(exact_grade * 1000000000) as bigint)' if rankmart.settings().fractional_grades else 'grade' %}
{%- set source = "label_source || coalesce(" ~ rankmart.as_text('judge_grade + 4 * cast(round(allowance * 1000000) as bigint)') ~ ", '')" %}

{#- These two rows also say that the evaluation is in the archive. #}
{%- for kind, relation, columns in [
    ('merged labels', ref('rankmart__labels'), ['query_id', 'doc_id', grade, source]),
    ('scored queries', ref('rankmart__queries'), ['query_id', 'query_text', 'weight_share']),
] if rankmart.feature_is_on('archive') %}

union all

select
    '{{ kind }}' as input_kind,
    '{{ kind }}' as input_name,
    {{ rankmart.fingerprint(columns) }} as fingerprint,
    {{ rankmart.as_text('null') }} as source_file,
    cast(null as bigint) as load_id
from {{ relation }}
{%- endfor %}
