{{ rankmart.estimates(
    ref('int_rankmart__moments'), ref('int_rankmart__samples'), 'int_rankmart__resampled',
    'select metric, higher_is_better from ' ~ ref('rankmart__metrics'),
) }}
