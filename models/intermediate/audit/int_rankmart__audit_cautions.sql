{{ config(enabled=rankmart.feature_is_on('audit')) }}
{%- set text = rankmart.as_text %}

with audit as (
    select * from {{ ref('int_rankmart__audit_summary') }}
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
)

select code, severity, {{ text('null') }} as system_name, message
from cautions
