SUITS := -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))'
PYTHON ?= $(shell for p in python3 python3.13 python3.12 python3.11; do $$p $(SUITS) 2>/dev/null && break; done; echo $$p)
BIN := .venv/bin
PIP := $(BIN)/python -m pip
INSTALLED := .venv/.installed
DEV_INSTALLED := .venv/.dev-installed

.PHONY: install demo test test-slow test-servers test-superset test-dbt test-wheel test-install test-spark test-trino test-snowflake test-bigquery test-ranx bench bench-spark lint format graph reference store-archive lock

install: $(INSTALLED)

$(INSTALLED): requirements.lock pyproject.toml
	@$(PYTHON) $(SUITS) || { echo "rankmart needs Python 3.11 to 3.13. Name one: make PYTHON=..." >&2; exit 2; }
	$(PYTHON) -m venv .venv
	$(PIP) install --quiet --no-deps --requirement requirements.lock
	$(PIP) install --quiet --no-deps --no-build-isolation --editable .
	$(BIN)/python -m compileall -q python
	touch $@

# Apart, so that the demo does not wait for the test oracles and linters.
$(DEV_INSTALLED): requirements-dev.lock $(INSTALLED)
	$(PIP) install --quiet --no-deps --requirement requirements-dev.lock
	touch $@

demo: install
	$(BIN)/rankmart demo

test: $(DEV_INSTALLED)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal

# Long simulations and further seeds, which CI leaves out.
test-slow: $(DEV_INSTALLED)
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal -m slow

# llama.cpp, OpenSearch and Meilisearch, which it installs through micromamba.
test-servers: $(DEV_INSTALLED)
	RANKMART_INSTALL_SERVERS=1 $(BIN)/pytest -m server

# Superset has an environment of its own, with DuckDB 1.
test-superset: $(DEV_INSTALLED) .venv-superset/.installed
	$(BIN)/pytest -m superset tests/dashboard

.venv-superset/.installed:
	$(PYTHON) -m venv .venv-superset
	.venv-superset/bin/python -m pip install --quiet apache-superset==6.1.0 psycopg2-binary duckdb-engine 'duckdb<2' \
		rich cachetools flask-caching==2.3.1
	touch $@

test-wheel: $(DEV_INSTALLED)
	$(BIN)/pytest -m wheel tests/install

# A git URL, the Dockerfile's steps and the Action's, each into a new environment.
test-install: $(DEV_INSTALLED)
	$(BIN)/pytest -m install tests/ci tests/install

# Each has an environment of its own, as their adapters are large. Spark needs Java 17.
# Trino's server comes through micromamba. BigQuery's SQL is only analysed, by ZetaSQL.
.venv-trino/.installed: ADAPTER := 'dbt-trino~=1.11.0'
.venv-bigquery/.installed: ADAPTER := 'zetasql~=0.1.5'
.venv-spark/.installed: ADAPTER := 'dbt-spark[session]~=1.11.0' pandas
.venv-snowflake/.installed: ADAPTER := 'dbt-snowflake~=1.12.0' 'fakesnow~=0.12.0' 'dbt-core~=1.11.0'
# The parser's bound is repeated here, or pip tries a later one, which downloads a binary.
.venv-dbt/.installed: ADAPTER := dbt-core==1.12.0 'dbt-core-experimental-parser<=2.0.0a4' dbt-postgres scipy
.venv-%/.installed: pyproject.toml
	$(PYTHON) -m venv .venv-$*
	.venv-$*/bin/python -m pip install --quiet --editable . pytest $(ADAPTER)
	touch $@

test-spark test-trino test-snowflake test-bigquery: test-%: .venv-%/.installed
	RANKMART_INSTALL_SERVERS=1 .venv-$*/bin/pytest -m $* tests/warehouses/test_$*.py

# The lock has dbt-core 1.11. This runs the tests of both hosts on 1.12.
test-dbt: .venv-dbt/.installed
	.venv-dbt/bin/pytest tests/hosts tests/warehouses/test_consumer.py tests/judges/test_interruptions.py

# The peers have environments of their own. trec_eval comes from conda-forge, through micromamba.
BENCH_DIR ?= .bench
PEERS ?= $(BENCH_DIR)/peers
TREC_EVAL ?= $(BENCH_DIR)/trec_eval/bin/trec_eval
bench: $(DEV_INSTALLED) $(PEERS)/.installed $(TREC_EVAL)
	$(BIN)/python benchmarks/speed/run.py --folder $(BENCH_DIR) --peers-python $(PEERS)/bin/python \
		--trec-eval $(TREC_EVAL) $(BENCH_FLAGS)

test-ranx: $(DEV_INSTALLED) $(PEERS)/.installed
	RANKMART_PEERS_PYTHON=$(abspath $(PEERS))/bin/python $(BIN)/pytest -m ranx tests/improving

$(PEERS)/.installed:
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/python -m pip install --quiet ranx==0.3.21 pytrec-eval-terrier==0.5.11
	touch $@

$(BENCH_DIR)/trec_eval/bin/trec_eval:
	micromamba create --quiet --yes --prefix $(abspath $(BENCH_DIR))/trec_eval --channel conda-forge trec_eval=9.0.8

bench-spark: .venv-spark/.installed
	.venv-spark/bin/python benchmarks/speed/spark.py --folder $(BENCH_DIR)

lint: $(DEV_INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	RANKMART_DB=:memory: $(BIN)/sqlfluff lint models

format: $(DEV_INSTALLED)
	$(BIN)/ruff check --fix .
	$(BIN)/ruff format .

# After any change to a model, a source or a seed.
graph: install
	$(BIN)/python scripts/write_switches.py
	$(BIN)/python scripts/write_graph.py

reference: graph
	$(BIN)/python scripts/write_reference.py
	$(BIN)/python scripts/write_surface.py

# Keeps a store in today's format, for later releases to open. It never replaces one.
store-archive: install
	$(BIN)/python scripts/write_store.py --archive tests/promises/stores

# Add UV_FLAGS=--upgrade to move the versions forward.
COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
	--no-emit-package dbt-core-experimental-parser
lock: $(DEV_INSTALLED)
	$(COMPILE) $(UV_FLAGS) --group build --group dev pyproject.toml --output-file requirements-dev.lock
	$(COMPILE) --upgrade --constraint requirements-dev.lock --group build pyproject.toml --output-file requirements.lock
