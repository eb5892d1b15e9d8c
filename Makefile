PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench soak

# For example: make run ARGS="--server.address 0.0.0.0"
run: .venv/.runs
	$(BIN)/python -m streamlit run streamlit_app.py $(ARGS)

test: .venv/.checks
	@command -v chromium >/dev/null || command -v chromium-browser >/dev/null \
		|| $(BIN)/python -m playwright install chromium \
		|| echo "No Chromium could be found or fetched, so the browser tests will be skipped."
	@$(MAKE) -s node_modules || echo "npm could not fetch axe-core, so the accessibility tests will be skipped."
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/.checks node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent lint

# For example: make bench ARGS="solvers page"
bench: .venv/.checks
	$(BIN)/python -m benchmarks $(ARGS)

soak: .venv/.checks
	$(BIN)/python -m benchmarks soak

.venv/.runs: requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	@touch $@

.venv/.checks: .venv/.runs requirements-dev.txt
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	@touch $@

node_modules: package.json
	npm install --no-audit --no-fund
	@touch $@
