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
