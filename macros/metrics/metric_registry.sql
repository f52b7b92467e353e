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
    less are passed over, unless a metric sets reads_all_labels. One that can pass 1 sets is_unbounded.
    rank_weight is SQL for how much a rank counts in the metric's coverage. By default all count alike. -#}
{% macro metric_registry() %}
    {{ return({
        'ndcg': {'needs': 'gain', 'higher_is_better': True, 'terms': 'add', 'rank_weight': '1 / ln(rank + 1)'},
        'dcg': {'needs': 'gain', 'higher_is_better': True, 'is_unbounded': True, 'terms': 'add', 'rank_weight': '1 / ln(rank + 1)'},
        'err': {'needs': 'gain', 'higher_is_better': True, 'rank_weight': '1e0 / rank'},
        'precision': {'needs': 'relevant', 'higher_is_better': True, 'terms': 'add'},
        'recall': {'needs': 'relevant', 'higher_is_better': True, 'terms': 'add'},
        'f1': {'needs': 'relevant', 'higher_is_better': True, 'terms': 'add'},
        'success': {'needs': 'relevant', 'higher_is_better': True, 'terms': 'first'},
        'rprec': {'needs': 'relevant', 'higher_is_better': True},
        'mrr': {'needs': 'relevant', 'higher_is_better': True, 'terms': 'first', 'rank_weight': '1e0 / rank'},
        'map': {'needs': 'relevant', 'higher_is_better': True, 'rank_weight': '1 / ln(rank + 1)'},
        'bpref': {'needs': 'relevant', 'higher_is_better': True, 'reads_all_labels': True},
        'rbp': {'needs': 'relevant', 'higher_is_better': True, 'terms': 'add', 'companion': 'rbp_residual', 'rank_weight': 'power(0.9e0, rank)'},
        'rbp_residual': {'needs': 'nothing', 'higher_is_better': False, 'reads_all_labels': True},
        'judged': {'needs': 'nothing', 'higher_is_better': True, 'reads_all_labels': True},
    }) }}
{% endmacro %}


{#- Our name for a metric, which may be named as in trec_eval (ndcg_cut_10, P.5) or ir_measures (RR@10, AP(rel=2)). -#}
{% macro metric_name(written) %}
    {% set families = {
        'ndcg_cut': 'ndcg', 'map_cut': 'map', 'ap': 'map', 'recip_rank': 'mrr', 'rr': 'mrr', 'p': 'precision', 'r': 'recall',
        'set_p': 'precision', 'setp': 'precision', 'set_recall': 'recall', 'setr': 'recall', 'set_f': 'f1', 'setf': 'f1',
    } %}
    {% set name = modules.re.sub('^([^(]+)[(](.*)[)](@[0-9]+|)$', '\\1\\3:\\2', written | lower | replace(' ', '')) %}
    {% set parts = modules.re.split('[:,]', name | replace('rel=', 'rel') | replace('judged_only=true', 'judged')) %}
    {% set family, at, k = modules.re.sub('^(ndcg_cut|map_cut|p|recall|success)[_.]([0-9]+)$', '\\1@\\2', parts[0]).partition('@') %}
    {% set lacks_cutoff = not k and family in ('ndcg_cut', 'map_cut', 'p', 'r') %}
    {% set options = parts[1:] | reject('eq', 'judged_only=false') | sort(reverse=true) %}
    {{ return(([(family if lacks_cutoff else families.get(family, family)) ~ at ~ k] + options) | join(':')) }}
{% endmacro %}


{#- Names such as ndcg@10 as registry entries, in order and each once. An entry gains metric, family and k, and
    from a name such as map:rel1:judged, own_threshold and is_judged_only. `variant` is that part of the name. -#}
{% macro parse_metrics(names) %}
    {% set registry = rankmart.metric_registry() %}
    {% set parsed = {} %}
    {% for name in names %}
        {% set found = modules.re.findall('^([a-z0-9_]+)(?:@([1-9][0-9]{0,8}))?((?::rel([1-9][0-9]{0,8}))?(:judged)?)$', rankmart.metric_name(name)) %}
        {% set family, k, variant, threshold, judged = found[0] if found else ('', '', '', '', '') %}
        {% set entry = registry.get(family) %}
        {% if entry and (not threshold or entry.needs == 'relevant') and (not judged or entry.needs != 'nothing') %}
            {% set cutoff = '@' ~ k if k else '' %}
            {% do parsed.setdefault(family ~ cutoff ~ variant, dict(
                entry, metric=family ~ cutoff ~ variant, family=family, k=k | int or none,
                variant=variant, own_threshold=threshold | int or none, is_judged_only=judged != '',
            )) %}
            {% for companion in (rankmart.parse_metrics([entry.companion ~ cutoff]) if 'companion' in entry and not judged else []) %}
                {% do parsed.setdefault(companion.metric, companion) %}
            {% endfor %}
        {% elif execute and entry %}
            {{ rankmart.refuse(name ~ ' is not a metric, since ' ~ family ~ (' has no threshold' if threshold else ' is about the unlabelled results')
                ~ '. Leave that part out.', 'settings') }}
        {% elif execute %}
            {{ rankmart.refuse(name ~ ' is not a metric. Choose from ' ~ registry | join(', ')
                ~ ', each alone or with a cutoff of 1 or more, as in ndcg@10. Add :rel1 for a threshold of its own, or :judged to skip unlabelled results.', 'settings') }}
        {% endif %}
    {% endfor %}
    {% if execute and not parsed %}
        {{ rankmart.refuse('The list of metrics is empty. Name one, such as ndcg@10, or leave the setting out.', 'settings') }}
    {% endif %}
    {{ return(parsed.values() | list) }}
{% endmacro %}


{#- The deepest nDCG that reads unlabelled results too, else the first metric. -#}
{% macro primary_metric(metrics) %}
    {% set ndcgs = metrics | selectattr('family', 'eq', 'ndcg') | rejectattr('variant') | list %}
    {% set uncut = ndcgs | rejectattr('k') | list %}
    {{ return((uncut + ndcgs | selectattr('k') | sort(attribute='k', reverse=true) + metrics + [{}]) | first) }}
{% endmacro %}


{#- How deep judges fill the gaps. It is never deeper than the runs are cut. -#}
{% macro pool_depth(settings) %}
    {% set wanted = settings.pool_depth or rankmart.primary_metric(rankmart.parse_metrics(settings.metric)).get('k') or 10 %}
    {{ return([wanted, settings.depth or wanted] | min) }}
{% endmacro %}
