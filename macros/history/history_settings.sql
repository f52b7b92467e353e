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


{#- A condition on rankmart__evaluations for a number, or the start of a commit or an id. -#}
{% macro is_evaluation(name) %}
    {% if modules.re.fullmatch('[0-9]{1,6}', name) %}
        {{ return('evaluation_number = ' ~ name) }}
    {% elif modules.re.fullmatch('[0-9a-f-]{7,}', name | lower) %}
        {{ return("(git_commit like '" ~ name | lower ~ "%' or evaluation_id like '" ~ name | lower ~ "%')") }}
    {% endif %}
    {{ return('git_branch = ' ~ rankmart.literal(name)) }}
{% endmacro %}


{#- Selects fingerprint and system_name for each run that this model's table lacks. -#}
{% macro runs_not_kept_yet() %}
    select fingerprint, min(input_name) as system_name
    from {{ ref('int_rankmart__contents') }}
    where input_kind = 'runs' and {{ rankmart.is_not_kept_yet('fingerprint', 'fingerprint') }}
    group by fingerprint
{% endmacro %}
