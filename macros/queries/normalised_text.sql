{#- How text is folded before it is compared. Python reads this dictionary too.
    Each character of `from` becomes the one at its place in `to`: the Arabic forms of yeh, kaf,
    heh, alef and waw, both sets of eastern digits, accented Latin letters, then the non-joiner
    and the no-break space.
    `drop` holds diacritics, tatweel, the joiner, direction marks and the byte order mark. -#}
{% macro text_folding() %}
{{ return({
    'from': '\u064a\u0649\u0626\u0643\u0629\u06c0\u0623\u0625\u0622\u0671\u0624'
        '\u06f0\u06f1\u06f2\u06f3\u06f4\u06f5\u06f6\u06f7\u06f8\u06f9'
        '\u0660\u0661\u0662\u0663\u0664\u0665\u0666\u0667\u0668\u0669'
        'àáâãäåçèéêëìíîïñòóôõöùúûüýÿ'
        '\u200c\u00a0',
    'to': '\u06cc\u06cc\u06cc\u06a9\u0647\u0647\u0627\u0627\u0627\u0627\u0648'
        '0123456789'
        '0123456789'
        'aaaaaaceeeeiiiinooooouuuuyy'
        '  ',
    'drop': '[\u0300-\u036f\u064b-\u065f\u0670\u0640\u061c\u200d-\u200f\u202a-\u202e\u2066-\u2069\ufeff]',
}) }}
{% endmacro %}


{#- Text in lower case with one form of each letter and digit, and single spaces. Never for ids. -#}
{% macro normalised_text(text) %}
    {% set folding = rankmart.text_folding() %}
    {% set folded = 'translate(lower(' ~ rankmart.replace_matches(text, folding.drop, '') ~ '), '
        ~ rankmart.literal(folding['from']) ~ ', ' ~ rankmart.literal(folding.to) ~ ')' %}
    {{ return('trim(' ~ rankmart.replace_matches(folded, '[ \t]+', ' ') ~ ')') }}
{% endmacro %}
