{{ rankmart.human_labels(ref('stg_rankmart__gold_votes')) }}
