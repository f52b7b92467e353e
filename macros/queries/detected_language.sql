{#- A query's language from its script. Two letters of another script outweigh any amount of
    Latin, because brand and model names are written in Latin everywhere. -#}
{% macro detected_language(text, normalised, latin_language) %}
    {% set latin = '[A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u1e00-\u1eff]' %}
    {% set arabic = '[\u0621-\u063f\u0641-\u064a\u066e-\u06d3\ufb50-\ufdfb\ufe70-\ufefc]' %}
    {% set cyrillic = '[\u0400-\u04ff]' %}
    {% set whole_words = {
        'ko': '[\uac00-\ud7a3\u1100-\u11ff\u3131-\u318e]',
        'ja': '[\u3041-\u3096\u30a1-\u30fa\uff66-\uff9d]',
        'zh': '[\u3400-\u4dbf\u4e00-\u9fff]',
    } %}
    {% set alphabets = {
        'hi': '[\u0900-\u0963]', 'bn': '[\u0980-\u09e3]', 'ta': '[\u0b82-\u0bd7]', 'te': '[\u0c00-\u0c63]',
        'th': '[\u0e01-\u0e4e]', 'he': '[\u05d0-\u05ea]', 'el': '[\u0386-\u03ce]',
        'hy': '[\u0531-\u0587]', 'ka': '[\u10d0-\u10fa]',
    } %}
    case
        {%- for language, letter in whole_words.items() %}
        when {{ rankmart.matches(text, letter) }} then '{{ language }}'
        {%- endfor %}
        when {{ rankmart.matches(normalised, arabic ~ '{2}') }} then {{ rankmart.arabic_script_language(text, normalised) }}
        when {{ rankmart.matches(text, cyrillic ~ '{2}') }} then case
            {#- Letters that neither Russian nor Ukrainian has. #}
            when {{ rankmart.matches(text, '[\u0402\u0403\u0405\u0408-\u040c\u040e\u040f\u0452\u0453\u0455\u0458-\u045c\u045e\u045f\u0492-\u04ff]') }} then 'und'
            when {{ rankmart.matches(text, '[іїєґІЇЄҐ]') }} then 'uk'
            else 'ru'
        end
        {%- for language, letter in alphabets.items() %}
        when {{ rankmart.matches(text, letter ~ '{2}') }} then '{{ language }}'
        {%- endfor %}
        when {{ rankmart.matches(text, latin) }} then {{ rankmart.literal(latin_language | lower) }}
        else 'und'
    end
{% endmacro %}


{#- Weighs the signs of Persian against those of Arabic. The Arabic forms of yeh and kaf count
    for little, since Persian is often typed on an Arabic keyboard. Words are in folded form. -#}
{% macro arabic_script_language(text, normalised) %}
    {% set start, end = '(^|[ («"،])', '($|[ )»"،؛؟?!.,:])' %}
    {% set persian_words = 'از|به|در|را|با|که|برای|است|هست|هستند|نیست|بود|بوده|شد|شده|شود|کرد|کرده|کند|دارد|داشت'
        ~ '|کدام|کجا|کجاست|کیست|ایا|می|نمی|ها|های|ترین|یک|خرید|قیمت|فروش|ارزان|جدیدترین|بهترین' %}
    {% set arabic_words = 'فی|علی|الی|عن|مع|هو|هی|هل|متی|ماذا|لماذا|کان|کانت|هذا|هذه|التی|الذی|سعر|افضل' %}
    {% set signs = [
        (text, '[پچژگ]', 6),
        (text, '[\u06cc\u06a9]', 6),
        (text, '[\u200c\u06f0-\u06f9]', 4),
        (normalised, start ~ '(' ~ persian_words ~ ')' ~ end, 4),
        (normalised, '[^ ]{2}(های|هایی|ترین|انه)' ~ end, 2),
        (text, '[ةإ]', -6),
        (text, start ~ 'أ', -2),
        (text, start ~ '(ال|لل|بال|وال)[^ ]{2}', -3),
        (normalised, start ~ '(' ~ arabic_words ~ ')' ~ end, -3),
        (normalised, '^(ما|من|کم|این) ', -1),
        (text, '[\u064a\u0643\u0649]', -1),
    ] %}
    case
        {#- Letters of Pashto, Kurdish, Sindhi and Uyghur, then of Urdu. #}
        when {{ rankmart.matches(text, '[ټځڅډړږښګڼۍېڕڵۆێڪٻڄڃڀۇۈۋڭ]') }} then 'und'
        when {{ rankmart.matches(text, '[ٹڈڑںےۓہۂ]') }} then 'ur'
        else case sign(0
            {%- for subject, pattern, weight in signs %}
            + case when {{ rankmart.matches(subject, pattern) }} then {{ weight }} else 0 end
            {%- endfor %}
        ) when 1 then 'fa' when -1 then 'ar' else 'und' end
    end
{% endmacro %}
