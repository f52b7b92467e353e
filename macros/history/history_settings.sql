{% macro history_depth(settings) %}
    {% set cutoffs = rankmart.parse_metrics(settings.metric) | map(attribute='k') | select | list %}
    {% set wanted = settings.history_depth or ([100, rankmart.pool_depth(settings)] + cutoffs) | max %}
    {{ return([wanted, settings.depth or wanted] | min) }}
{% endmacro %}


{#- The CLI asks git. A bare dbt build cannot, and takes what its CI says. -#}
{% macro git_state() %}
    {% set state = dict(rankmart.cli_request().get('git', {})) %}
    {% for key, names in {
        'git_commit': ['RANKMART_GIT_COMMIT', 'GITHUB_SHA', 'CI_COMMIT_SHA', 'DBT_CLOUD_GIT_SHA', 'BUILDKITE_COMMIT', 'CIRCLE_SHA1', 'GIT_COMMIT'],
        'git_branch': ['GITHUB_HEAD_REF', 'GITHUB_REF_NAME', 'CI_COMMIT_REF_NAME', 'DBT_CLOUD_GIT_BRANCH', 'BUILDKITE_BRANCH', 'CIRCLE_BRANCH'],
    }.items() if execute %}
        {% for name in names if not state.get(key) and env_var(name, '') %}
            {% do state.update({key: env_var(name)}) %}
        {% endfor %}
    {% endfor %}
    {{ return(state) }}
{% endmacro %}


{#- Returns the statements that delete the rows of a history table which this build replaces, or which have expired. Only the
    tables with a row per query have such rows. -#}
{% macro outdated_rows_deletion(table, name) %}
    {% if name not in ('rankmart__history_query_metrics', 'rankmart__history_query_fields', 'rankmart__history_query_segments', 'rankmart__history_changes') %}
        {{ return([]) }}
    {% endif %}
    {% set condition = rankmart.is_outdated() %}
    {{ return(rankmart.deletion(table, condition) if run_query('select 1 from ' ~ table ~ ' where ' ~ condition ~ ' limit 1').rows else []) }}
{% endmacro %}


{#- The date under which this evaluation is recorded. -#}
{% macro build_date() %}
    {{ return((run_query('select ' ~ rankmart.as_text('as_of_date') ~ ' from ' ~ ref('rankmart__settings')).rows[0][0] | string)[:10]) }}
{% endmacro %}


{#- A condition that holds for the suite's rows of this date, and for those that are at least query_history_days older. -#}
{% macro is_outdated() %}
    {% set settings = rankmart.settings() %}
    {% set date = rankmart.build_date() %}
    {#- A date that is mistyped into the future must not expire everything. #}
    {% set last_expired = rankmart.days_before([date, rankmart.started_at()[:10]] | min, settings.query_history_days) %}
    {{ return('suite = ' ~ rankmart.literal(settings.suite) ~ ' and (as_of_date = ' ~ rankmart.as_date(rankmart.literal(date))
        ~ ' or as_of_date <= ' ~ rankmart.as_date(rankmart.literal(last_expired)) ~ ')') }}
{% endmacro %}


{#- Selects such a table's rows as they are once this build is published. -#}
{% macro unexpired_rows(name) %}
    {% set own = 'evaluation_id in (select invocation_id from ' ~ ref('rankmart__settings') ~ ')' %}
    {{ return('select * from (' ~ rankmart.rows_so_far(name) ~ ') as so_far'
        ~ (' where ' ~ own ~ ' or not (' ~ rankmart.is_outdated() ~ ')' if rankmart.is_building() and not rankmart.is_dbt_sample() else '')) }}
{% endmacro %}


{% macro days_before(date, n_days) %}
    {{ return((modules.datetime.date.fromisoformat(date) - modules.datetime.timedelta(days=n_days)).isoformat()) }}
{% endmacro %}
