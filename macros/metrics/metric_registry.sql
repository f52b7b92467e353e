{#- To add a metric, write the macro metric_<name> and register the name here. The CLI reads this too.

    The macro takes k (none when uncut) and returns SQL in a dictionary:
      term    summed over a list's labelled results within k. It may use rank, grade, gain,
              is_relevant, relevant_so_far, nonrelevant_so_far, stop_chance, log_reach,
              n_relevant and n_nonrelevant.
      ideal   optional, summed over the query's best possible list within k, from rank and gain.
      value   optional, the result from {sum}, {ideal}, n_results and n_relevant. NULL becomes 0.

    needs says what a query must have to count: a grade with some gain (gain), a grade that reaches the
    threshold (relevant), or nothing. A metric brings its companion along. terms is optional,
    and lets the range over unlabelled results be worked out: add when each result's term depends
    on that result alone, first when only the first relevant result counts. Results graded 0 or
    less are passed over, unless a metric sets reads_all_labels. One that can pass 1 sets is_unbounded. -#}
{% macro metric_registry() %}
    {{ return({
        'ndcg': {'needs': 'gain', 'higher_is_better': True, 'terms': 'add'},
        'dcg': {'needs': 'gain', 'higher_is_better': True, 'is_unbounded': True, 'terms': 'add'},
        'err': {'needs': 'gain', 'higher_is_better': True},
        'precision': {'needs': 'relevant', 'higher_is_better': True, 'terms': 'add'},
        'recall': {'needs': 'relevant', 'higher_is_better': True, 'terms': 'add'},
        'f1': {'needs': 'relevant', 'higher_is_better': True, 'terms': 'add'},
        'success': {'needs': 'relevant', 'higher_is_better': True, 'terms': 'first'},
        'rprec': {'needs': 'relevant', 'higher_is_better': True},
        'mrr': {'needs': 'relevant', 'higher_is_better': True, 'terms': 'first'},
        'map': {'needs': 'relevant', 'higher_is_better': True},
        'bpref': {'needs': 'relevant', 'higher_is_better': True, 'reads_all_labels': True},
        'rbp': {'needs': 'relevant', 'higher_is_better': True, 'terms': 'add', 'companion': 'rbp_residual'},
        'rbp_residual': {'needs': 'nothing', 'higher_is_better': False, 'reads_all_labels': True},
        'judged': {'needs': 'nothing', 'higher_is_better': True, 'reads_all_labels': True},
    }) }}
{% endmacro %}


{#- Our name for a metric that is named as in trec_eval (ndcg_cut_10, P.5) or ir_measures (RR@10, AP). -#}
{% macro metric_name(written) %}
    {% set families = {
        'ndcg_cut': 'ndcg', 'map_cut': 'map', 'ap': 'map', 'recip_rank': 'mrr', 'rr': 'mrr', 'p': 'precision', 'r': 'recall',
        'set_p': 'precision', 'setp': 'precision', 'set_recall': 'recall', 'setr': 'recall', 'set_f': 'f1', 'setf': 'f1',
    } %}
    {% set name = modules.re.sub('^(ndcg_cut|map_cut|p|recall|success)[_.]([0-9]+)$', '\\1@\\2', written | lower) %}
    {% set family, at, k = name.partition('@') %}
    {% set lacks_cutoff = not k and family in ('ndcg_cut', 'map_cut', 'p', 'r') %}
    {{ return(name if lacks_cutoff else families.get(family, family) ~ at ~ k) }}
{% endmacro %}


{#- Names such as ndcg@10 as registry entries with metric, family and k, in order and each once. -#}
{% macro parse_metrics(names) %}
    {% set registry = rankmart.metric_registry() %}
    {% set parsed = {} %}
    {% for name in names %}
        {% set parts = rankmart.metric_name(name).split('@', 1) %}
        {% if parts[0] in registry and modules.re.fullmatch('[1-9][0-9]{0,8}', (parts + ['1'])[1]) %}
            {% set k = parts[1] | int if parts | length > 1 else none %}
            {% for family in [parts[0], registry[parts[0]].get('companion')] | select %}
                {% set metric = family ~ ('@' ~ k if k else '') %}
                {% do parsed.setdefault(metric, dict(registry[family], metric=metric, family=family, k=k)) %}
            {% endfor %}
        {% elif execute %}
            {{ rankmart.refuse(name ~ ' is not a metric. Choose from ' ~ registry | join(', ')
                ~ ', each alone or with a cutoff of 1 or more, as in ndcg@10.', 'settings') }}
        {% endif %}
    {% endfor %}
    {% if execute and not parsed %}
        {{ rankmart.refuse('The list of metrics is empty. Name one, such as ndcg@10, or leave the setting out.', 'settings') }}
    {% endif %}
    {{ return(parsed.values() | list) }}
{% endmacro %}


{#- The deepest nDCG, else the first metric. -#}
{% macro primary_metric(metrics) %}
    {% set ndcgs = metrics | selectattr('family', 'eq', 'ndcg') | list %}
    {% set uncut = ndcgs | rejectattr('k') | list %}
    {{ return((uncut + ndcgs | selectattr('k') | sort(attribute='k', reverse=true) + metrics + [{}]) | first) }}
{% endmacro %}


{#- How deep gaps are filled and coverage is measured. It never passes the end of the runs. -#}
{% macro pool_depth(settings) %}
    {% set wanted = settings.pool_depth or rankmart.primary_metric(rankmart.parse_metrics(settings.metric)).get('k') or 10 %}
    {{ return([wanted, settings.depth or wanted] | min) }}
{% endmacro %}
