{{ config(enabled=rankmart.feature_is_on('audit')) }}
{%- set text = rankmart.as_text %}

with audit as (
    select * from {{ ref('int_rankmart__audit_summary') }}
),

targeted as (
    select * from {{ ref('int_rankmart__targeted_summary') }}
),

deltas as (
    select corrected.*, estimates.unreached
    from (select * from {{ ref('int_rankmart__corrected') }}) as corrected
    inner join (select * from {{ ref('int_rankmart__targeted_estimates') }} where statistic = 'delta' and dimension = 'all') as estimates
        on corrected.system_name = estimates.system_name and corrected.metric = estimates.metric
    where
        corrected.statistic = 'delta' and corrected.dimension = 'all'
        and corrected.metric in (select primary_metric from {{ ref('rankmart__settings') }})
),

cautions as (
    select
        'audit_leaked' as code, 'warning' as severity,
        'The audited queries have far more gold labels than the others, so the audit has leaked into the scores that it should correct,'
        || ' or is not random. No corrected estimate is given. Keep its grades out of {{ rankmart.option("qrels") }}.' as message
    from audit
    where is_leaked

    union all
    select
        'audit_partial', 'warning',
        'The audit is partial: ' || {{ text('n_partial') }} || ' of its queries lack a human grade for some result within the pool depth,'
        || ' and are left out. That can bias the correction. `rankmart audit` with the same size writes the sheet for the current runs.'
        || ' A targeted audit counts only in the database and suite that drew it.'
    from audit
    where n_partial > 0

    union all
    select
        'audit_small', 'warning',
        'The audit is too small to lean on: ' || {{ text('n_complete') }}
        || ' scored queries are complete, and corrected intervals need about 20.'
    from audit
    where n_complete < least(20, n_queries)

    union all
    select
        'audit_not_our_draw', 'note',
        'The audited queries are not those that `rankmart audit` draws with seed {{ rankmart.settings().seed }}.'
        || ' The corrected intervals hold only if they were picked at random.'
    from audit
    where not is_our_draw

    union all
    select
        'audit_leaked', 'warning',
        'The drawn pairs have become gold labels, so the audit would leave the other errors of the labels uncorrected.'
        || ' No corrected estimate is given. Keep its grades out of {{ rankmart.option("qrels") }}.'
    from targeted
    where is_leaked

    union all
    select
        'audit_partial', 'warning',
        {{ text('n_drawn - n_graded') }} || ' of the ' || {{ text('n_drawn') }}
        || ' drawn pairs have no grade, and are taken to be like the others.'
        || ' If they were skipped for being hard, that biases the correction. `rankmart audit --budget 0` writes them again.'
    from targeted
    where n_graded < n_drawn

    union all
    select
        'audit_small', 'warning',
        'The audit is too small to lean on: it has ' || {{ text('n_graded') }} || ' graded pairs, and corrected intervals need about 100.'
    from targeted
    where n_graded < 100 and (select min(chance) from {{ ref('int_rankmart__audit_chances') }}) < 0.5

    union all
    select
        'audit_not_our_draw', 'note',
        {{ text('count(*)') }} || ' grades of the audit are on pairs that were not drawn, and are passed over.'
        || ' Give them with {{ rankmart.option("qrels") }}.'
    from {{ ref('int_rankmart__audit_grades') }}
    where is_targeted and not is_drawn
    having count(*) > 0
)

select code, severity, {{ text('null') }} as system_name, message
from cautions

union all
select
    'audit_outdated', 'warning', system_name,
    'No draw of the audit could reach some results of ' || system_name || ' or the baseline, as when a run has changed since.'
    || ' They could move its delta by ' || {{ rankmart.decimal_text('unreached') }} || ', which is added to its interval.'
    || ' A further `rankmart audit --budget N` covers them.'
from deltas
where unreached > 0

union all
select
    'audit_open', 'note', system_name,
    coalesce(
        'About ' || {{ text('labels_needed') }} || ' more labels would settle the verdict on ' || system_name
        || ', if its delta stays where it is.',
        'More labels would probably not settle the verdict on ' || system_name || ': its delta is too small for this many queries.'
    )
from deltas
where p_adjusted > {{ rankmart.as_double(rankmart.settings().alpha) }} and unreached = 0
