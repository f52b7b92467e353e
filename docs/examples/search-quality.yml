name: Search quality

on:
  pull_request:
  # Leaves the build that pull requests are compared with.
  push:
    branches: [main]

permissions:
  contents: read
  pull-requests: write

# In turn, so that each run starts from the judgments of the one before.
concurrency:
  group: search-quality-${{ github.ref }}

jobs:
  evaluate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5

      - name: Rank the test queries with this commit's code
        run: ./search/rank.sh eval/queries.tsv > search.run

      - id: rankmart
        uses: OWNER/rankmart@main
        env:
          OPENAI_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        with:
          # A fork gets no key, and makes do with the ledger.
          args: >-
            --run search.run --qrels eval/qrels.txt
            --queries eval/queries.tsv --docs eval/docs.jsonl
            --judge openai=gpt-4o-mini --max-cost 2
            ${{ secrets.OPENAI_API_KEY == '' && '--max-judgments 0' || '' }}
            --max-drop 0.01
          compare-with-base: true
          enforce: ${{ github.event_name == 'pull_request' }}

      - if: ${{ !cancelled() }}
        env:
          VERDICT: ${{ steps.rankmart.outputs.verdict }}
        run: echo "The verdict is $VERDICT."
