{{ rankmart.human_votes('qrels') }}
