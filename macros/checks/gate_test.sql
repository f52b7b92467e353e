{#- Fails on each verdict but a pass, and logs why, since dbt shows only their number. It reads the history, because
    after `dbt retry` the gate's table may be that of another build.

    dbt skips a model when a test fails whose parents all feed that model. The second parent below thus lets
    models that read the gate be built, and stops only those that also depend on the checkpoint. -#}
{% test rankmart_gate_passes(model) %}
{{ config(severity='warn' if rankmart.is_every_gate_waived() else 'error') }}
-- depends_on: {{ ref('rankmart__gate_checkpoint') }}
{%- set settings = rankmart.settings(may_be_demo=false) %}
{%- set is_testing = execute and flags.WHICH in ('build', 'test', 'retry') and not flags.EMPTY %}
{%- set verdicts = rankmart.own_verdicts(settings) if is_testing and not rankmart.is_dbt_sample() else 'select * from ' ~ model %}
{%- set blocking = 'select verdict, rule, system_name, segment, reason from (' ~ verdicts ~ ") as verdicts where verdict <> 'pass'" %}
{%- if is_testing %}
    {%- for row in run_query(blocking ~ ' order by verdict, rule, system_name, segment limit 20').rows %}
        {%- do log('rankmart gate: ' ~ row[0] ~ ': ' ~ row[1] ~ ' for ' ~ row[2] ~ ('' if row[3] == 'all' else ' in ' ~ row[3]) ~ '. ' ~ row[4], info=true) %}
    {%- endfor %}
    {%- if settings.accept %}
        {%- do log('rankmart gate: this evaluation is accepted whatever its verdicts, and later ones are compared with it.', info=true) %}
    {%- endif %}
    {%- if not rankmart.gate_rules(settings) %}
        {%- do log('rankmart gate: no rules are set, so nothing can fail. Rules are top-level vars, such as rankmart_max_drop.', info=true) %}
    {%- elif not rankmart.is_dbt_sample() and not run_query('select 1 from (' ~ verdicts ~ ') as verdicts limit 1').rows %}
        {{ rankmart.refuse('There is no verdict for the suite ' ~ settings.suite ~ (' as of ' ~ settings.as_of if settings.as_of else '')
            ~ ', because its last build did not finish or had no rules. Run dbt build, and select all of package:rankmart.') }}
    {%- endif %}
{%- endif %}
{#- The severity is fixed at the parse, which may not know the suite. #}
{{ blocking }} {{ 'and 1 = 0' if (settings.warn_only or settings.accept) and not rankmart.is_every_gate_waived() }}
{% endtest %}


{% macro is_every_gate_waived() %}
    {% set usual = var('rankmart_warn_only', none) %}
    {% set values = [usual] if not rankmart.suites() or 'default' in rankmart.suite_names() else [] %}
    {% for own in rankmart.suites().values() %}
        {% do values.append(rankmart.rendered(own.get('warn_only', usual))) %}
    {% endfor %}
    {{ return(var('rankmart_accept', none) | string | lower in rankmart.true_words()
        or not values | map('string') | map('lower') | reject('in', rankmart.true_words()) | list) }}
{% endmacro %}


{#- Selects the latest decision on the latest evaluation of this suite and date. There is none if a later build of them began and did not finish. -#}
{% macro own_verdicts(settings) %}
    {%- set build = rankmart.current_build() %}
    {%- set is_same_job = build and build.suite == settings.suite and settings.as_of in (none, build.as_of) %}
    select * from (
        select verdicts.*, max(decided_at) over () as last_decided_at
        from ({{ rankmart.kept_rows('rankmart__history_gate') }}) as verdicts
        where evaluation_id in (
            select evaluation_id from (
                select
                    evaluation_id,
                    row_number() over (order by {{ 'as_of_date desc,' if not is_same_job }} evaluation_number desc) as place
                from ({{ rankmart.kept_rows('rankmart__evaluations') }}) as evaluations
                where
                    not is_imported and suite = {{ rankmart.literal(settings.suite) }}
                    {{ 'and ' ~ rankmart.is_on_date('as_of_date', settings.as_of) if settings.as_of }}
                    {%- if is_same_job %}
                    and evaluated_at >= (select max(read_at) from {{ rankmart.history_table('stg_rankmart__inputs') }})
                    {%- endif %}
            ) as own
            where place = 1
        )
    ) as decisions
    where decided_at = last_decided_at
{% endmacro %}
