{{ rankmart.human_votes('audit') }}
