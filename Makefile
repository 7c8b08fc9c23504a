PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --constraint requirements/pinned.txt
SEED ?= 0
export FSPARITY_FEAST_PATH ?= $(abspath $(wildcard ../shared/data/feast-2.0.tar.gz))
# Without cached bytecode, every worker process would spend seconds on its imports.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-quick test-wheel test-deep lint dev tools parity-deep record test-install test-oldest pins tables docs pictures
.PHONY: bench bench-short bench-command bench-release bench-limits bench-large bench-studies bench-states bench-feast bench-cliffs peers peers-parity witnesses reproduction

demo: $(BIN)/uv
	$(INSTALL) --editable '.[weka]'
	@scripts/install-tools java maven || echo "Going on without Weka: native only, on recorded parity."
	$(BIN)/fsparity study quick --out demo

test: dev
	$(MAKE) --jobs 2 --old-file dev tools lint
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m "not deep"

# These need no Java, Octave or compiler. The filters are checked against the originals' recorded outputs.
QUICK := tests/model tests/tabular tests/weka_syntax tests/source tests/measures tests/reporting tests/test_layout.py \
	tests/mending/test_cells.py tests/mending/test_ids.py tests/files/test_delimited.py tests/files/test_labels_file.py \
	tests/evaluation/test_honest_scores.py \
	tests/parity/test_gate.py::test_native_reproduces_every_recorded_output

test-quick: lint
	NUMBA_DISABLE_JIT=1 $(BIN)/pytest --numprocesses 2 -m "not deep" $(QUICK) \
		-k "not (original or wrapper- or svm-rfe or fsp)"

test-wheel: dev
	scripts/check-install wheel

test-deep: tools
	$(BIN)/pytest --numprocesses 2 --dist worksteal -m deep

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

dev: $(BIN)/uv
	$(INSTALL) --editable '.[weka,octave,cluster]' --requirement requirements/dev.in --requirement requirements/docs.in

tools: dev
	scripts/install-tools java maven octave mex chromium weka-samples
	$(BIN)/fsparity doctor --install

parity-deep: tools
	$(BIN)/python scripts/parity_deep.py --seed $(SEED)

record: tools
	$(BIN)/python -m fsparity.parity.recorded.record parity/recorded $(METHODS)

test-install: tools
	scripts/check-install wheel extras git

test-oldest: tools
	scripts/check-install oldest

bench: peers
	$(BIN)/python -m benchmarks.speed --chart docs/speed.png --table docs/speed.csv

bench-short: peers
	$(BIN)/python -m benchmarks.speed --short

bench-command: tools
	$(BIN)/python -m benchmarks.command

bench-release: dev
	$(BIN)/python -m benchmarks.release --all

bench-limits: dev
	$(BIN)/python -m benchmarks.limits

bench-large: dev
	$(BIN)/python -m benchmarks.large

bench-studies: dev
	$(BIN)/python benchmarks/studies.py

bench-states: tools
	$(BIN)/python -m benchmarks.states

bench-feast: tools
	$(BIN)/python -m benchmarks.feast

bench-cliffs: dev
	$(BIN)/python -m benchmarks.cliffs

peers: tools
	$(INSTALL) --requirement requirements/bench.in

peers-parity: peers
	$(BIN)/python -m benchmarks.peers_parity

witnesses: tools
	$(BIN)/python -m benchmarks.witnesses

reproduction: tools
	for seed in 0 1 2; do for paper in 2018 2012; do \
		$(BIN)/fsparity study paper-$$paper --protocol as-published --seed $$seed --out build/papers/$$paper-$$seed $(STUDY_OPTIONS) || exit; \
	done; done
	$(BIN)/fsparity study paper-times --out build/papers/times $(STUDY_OPTIONS)
	$(BIN)/python benchmarks/reproduction.py build/papers/* --update docs/reproduction.md

tables: dev
	$(BIN)/python scripts/write_tables.py

docs: dev
	rm -rf docs/reference
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env docs build/docs
	@echo "Open build/docs/index.html"

pictures: dev
	$(BIN)/python scripts/draw_pictures.py

pins: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--extra weka --extra octave --extra cluster pyproject.toml requirements/dev.in requirements/docs.in requirements/bench.in \
		--output-file requirements/pinned.txt

$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "fsparity needs Python 3.11 or later. Name one: make PYTHON=python3.12 $(MAKECMDGOALS)" >&2; exit 2; }
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || scripts/install-tools python-venv
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint requirements/pinned.txt uv
