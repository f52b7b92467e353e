{{ rankmart.human_labels('(' ~ rankmart.human_votes('qrels') ~ ') as gold_votes') }}
