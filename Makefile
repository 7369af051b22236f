# Every target first makes .venv if it needs to. All that takes is Python 3.11 or later:
# name another interpreter with, say, `make book PYTHON=python3.12`.
PYTHON ?= python3
PY := .venv/bin/python
PYTEST := $(PY) -m pytest -n auto --maxprocesses 4

# Notebooks and tests run side by side, so idle threads must sleep rather than spin.
export OMP_WAIT_POLICY ?= passive
export OPENBLAS_THREAD_TIMEOUT ?= 4
# Dozens of processes import the same modules, and each would compile them again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: book serve test test-core test-lowest lint lab refresh pdf bench assignments grade lock

define BUILD
$(PY) -m course assignments --out book/handouts
.venv/bin/jupyter-book build . --warningiserror --keep-going
endef

book: .venv/has-book
	$(BUILD)

serve: book
	$(PY) -m tools.serve $(PORT)

# nbval leaves each notebook's outputs for the build, and the browser tests read what that builds.
# A notebook's cells must share a process; the browser tests must not share one with them.
test: .venv/has-test
	$(PYTEST) -m "not browser" --dist loadfile
	$(BUILD)
	$(PYTEST) -m browser --dist worksteal tests

LIBRARY_TESTS := tests/test_core.py tests/test_cosine.py tests/test_silhouette.py tests/search tests/tables \
	tests/segments tests/choosing tests/plots tests/estimator/test_ecosystem.py tests/estimator/test_stored.py \
	tests/steps/test_steps.py tests/steps/test_sized.py

# The quick check of a change to the library.
test-core: .venv/has-test
	$(PYTEST) -q --dist worksteal -m "not browser" $(LIBRARY_TESTS) tests/steps/test_hard_cases.py

LOWEST := _build/lowest

# The library, with the lowest versions that pyproject.toml allows. They need Python 3.11.
test-lowest: .venv/has-test
	.venv/bin/uv venv --quiet --clear --python $(PY) $(LOWEST)
	.venv/bin/uv pip compile --quiet --resolution lowest-direct --extra dask --extra sized pyproject.toml -o $(LOWEST)/versions.txt
	.venv/bin/uv pip install --quiet --compile-bytecode --python $(LOWEST) -r $(LOWEST)/versions.txt -e . beautifulsoup4 hypothesis playwright pytest pytest-xdist
	NUMBA_CACHE_DIR=$(LOWEST)/cache $(LOWEST)/bin/python -m pytest -q -n auto --maxprocesses 4 --dist loadfile -m "not browser" \
		--confcutdir tests -o addopts=--import-mode=importlib $(LIBRARY_TESTS) tests/steps/test_distributed.py

lint: .venv/has-test
	$(PY) -m ruff check && $(PY) -m ruff format --check
	$(PY) -m mypy
	.venv/bin/lint-imports

lab: .venv/has-lab
	$(PY) -m jupyterlab --notebook-dir=book book/intro.ipynb

refresh: .venv/has-book
	$(PY) -m tools.refresh $(NOTEBOOKS)

pdf: .venv/has-pdf book
	$(PY) -m tools.pdf

# Spinning OpenMP threads are the peers' best setting.
bench: .venv/has-bench book
	env -u OMP_WAIT_POLICY $(PY) -m benchmarks $(NAMES)

assignments: .venv/has-course
	$(PY) -m course assignments

# Passed through the environment and unexpanded, so that any character in a path stays text.
override ASSIGNMENT := $(value ASSIGNMENT)
override SUBMISSIONS := $(value SUBMISSIONS)
override OUT := $(value OUT)
override GRADEBOOK := $(value GRADEBOOK)
override COLUMN := $(value COLUMN)
override SANDBOX := $(value SANDBOX)
export ASSIGNMENT SUBMISSIONS OUT GRADEBOOK COLUMN SANDBOX
USAGE := type make grade ASSIGNMENT=1 SUBMISSIONS=folder OUT=folder

grade: .venv/has-course
	$(PY) -m course grade "$${ASSIGNMENT:?$(USAGE)}" "$${SUBMISSIONS:?$(USAGE)}" "$${OUT:?$(USAGE)}" \
		$${GRADEBOOK:+"--gradebook=$$GRADEBOOK"} $${COLUMN:+"--column=$$COLUMN"} $${SANDBOX:+"--sandbox=$$SANDBOX"}

lock: $(PY)
	$(PY) -m pip install --quiet uv
	.venv/bin/uv pip compile pyproject.toml --all-extras --universal --python-version 3.11 --no-annotate --custom-compile-command "make lock" -o requirements.txt

$(PY):
	@$(PYTHON) -c 'import sys; sys.exit("The book needs Python 3.11 or later: try make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv .venv || { rm -f $(PY); exit 1; }

# Installs one extra of pyproject.toml, at the versions in requirements.txt.
.venv/has-%: requirements.txt pyproject.toml | $(PY)
	$(PY) -m pip install --quiet --disable-pip-version-check --constraint requirements.txt -e ".[$*]"
	touch $@
