PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv/lowest
# It depends only on its own binaries, at this same version, so no lock file is needed.
BIOME := npx --yes @biomejs/biome@2.6.9

.PHONY: demo test check lowest

demo: .venv/installed
	$(BIN)/fontsearch query --emotion happy=0.7,sad=0.3 --phrase "fish dish" --preview demo.png

test: .venv/installed-dev
	$(BIN)/pytest

check: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports
	$(BIOME) lint --error-on-warnings

# Each direct dependency at the lowest version that pyproject.toml allows, in an environment apart.
lowest: .venv/installed-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct \
		--requirements pyproject.toml --extra speech --extra web
	$(BIN)/uv pip install --quiet --python $(LOWEST) --no-deps --editable .
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraints constraints.txt pytest hypothesis
	$(LOWEST)/bin/pytest --disable-warnings tests/lowest.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable ".[all,dev]"
	touch $@ .venv/installed
