# `make help` lists the targets. Server binaries are downloaded to crdmatrix's cache on first use.

CARGO ?= cargo
MATURIN ?= maturin
PROFILE ?= quick
CRDMATRIX ?= $(CARGO) run --quiet --profile $(PROFILE) --locked --package crdmatrix --
MATRIX ?= matrices/default.yaml
REPORTS ?= reports

# MANIFESTS are validated on the versions of the default matrix, unless K8S_VERSION is set.
versions = --k8s '$(or $(K8S_VERSION),1.30$(comma)1.34)'
comma := ,
inputs = $(if $(MANIFESTS),$(MANIFESTS) $(versions),--matrix '$(MATRIX)' $(if $(K8S_VERSION),$(versions)))

run_matrix = $(CRDMATRIX) run $(inputs) --nearest-patch \
	--junit '$(REPORTS)/junit.xml' --json '$(REPORTS)/results.json' --html '$(REPORTS)/report.html' $(ARGS)

.PHONY: help build build-profile matrix bisect test test-renderers bench lint dist wheel

help: ## List the targets and their variables
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-14s %s\n", $$1, $$2 } /^## / { print "                   " substr($$0, 3) }' Makefile

build: ## Build target/release/crdmatrix
	$(CARGO) build --release --locked --package crdmatrix

build-profile:
	$(CARGO) build --profile $(PROFILE) --locked --package crdmatrix

matrix: build-profile ## Compare the validator with real API servers, and write reports/
##   K8S_VERSION=1.30.0        one version, a list or a range; an unavailable patch version is replaced by the closest one
##   MANIFESTS=path            your own files or directories, instead of MATRIX=matrices/default.yaml
##   BACKEND=process           kind, process or container; defaults to kind if it and its image are available, otherwise process
##   PROFILE=release           a binary that is faster on large inputs, but takes longer to build
##   ARGS='--keep'             additional options for `crdmatrix run`
ifneq ($(BACKEND),)
	@$(run_matrix) --backend '$(BACKEND)'
else
	@if $(CRDMATRIX) doctor --backend kind >/dev/null 2>&1; then \
		rm -f '$(REPORTS)/results.json'; $(run_matrix) --backend kind; status=$$?; \
		[ $$status = 4 ] && grep -qs 'cannot pull the image' '$(REPORTS)/results.json' || exit $$status; \
		echo 'note: the node image of kind cannot be pulled; falling back to BACKEND=process' >&2; \
	else \
		echo 'note: kind or a container engine is unavailable; using BACKEND=process' >&2; \
	fi; \
	$(run_matrix) --backend process
endif

bisect: build-profile ## Find the first commit that breaks the manifests
##   GOOD=rev [BAD=HEAD] K8S_VERSION=1.30 MANIFESTS=path [REPO=directory] [ARGS=...]
	$(if $(and $(GOOD),$(K8S_VERSION),$(MANIFESTS)),,$(error GOOD, K8S_VERSION and MANIFESTS are required; see `make help`))
	@$(CRDMATRIX) bisect $(if $(REPO),--repo '$(REPO)') --good '$(GOOD)' --bad '$(or $(BAD),HEAD)' $(versions) $(MANIFESTS) $(ARGS)

# If a conda client is installed, tests download server binaries only from conda-forge.
test: export CRDMATRIX_SOURCES ?= $(if $(shell command -v micromamba || command -v mamba || command -v conda),conda)
test: ## Run the tests, including those against real API servers
	$(CARGO) test --workspace --locked

test-renderers: ## Run the tests that need helm and kustomize on PATH
	$(CARGO) test --workspace --locked --test it -- --ignored charts::

bench: ## Benchmark `check` against other tools, and on inputs 10 times as large
##   BENCH_INPUTS=directory    instead of generated inputs; BENCH_CRD=file for the single-CRD benchmark
##   KUBECTL_VALIDATE=path KUBECONFORM=path
	@$(CARGO) build --quiet --release --locked --package crdmatrix --package crdmatrix-bench
	@BENCH_INPUTS='$(abspath $(BENCH_INPUTS))' BENCH_CRD='$(abspath $(BENCH_CRD))' \
		"$${CARGO_TARGET_DIR:-target}/release/crdmatrix-bench"

lint: ## Check formatting, clippy warnings, and the licenses and sources of dependencies
	$(CARGO) fmt --all --check
	$(CARGO) clippy --workspace --all-targets --locked -- --deny warnings
	@$(CARGO) deny --version >/dev/null 2>&1 || { \
		echo 'error: cargo-deny is not installed; run `cargo install --locked cargo-deny`, or install it from conda-forge' >&2; exit 1; }
	$(CARGO) deny --locked check bans licenses sources

dist: archive = crdmatrix-$(shell uname -s)-$(shell uname -m).tar.gz
dist: build ## Build this platform's release archive, with shell completions, in target/dist/
	rm -rf target/dist && mkdir -p target/dist/completions
	cp "$${CARGO_TARGET_DIR:-target}/release/crdmatrix" README.md LICENSE harness/cli/matrix.schema.json target/dist/
	cd target/dist && ./crdmatrix completions bash > completions/crdmatrix.bash \
		&& ./crdmatrix completions zsh > completions/_crdmatrix && ./crdmatrix completions fish > completions/crdmatrix.fish
	cd target/dist && tar -czf $(archive) * && shasum -a 256 $(archive) > $(archive).sha256

wheel: ## Build this platform's Python wheel in target/wheels/; requires maturin
	$(MATURIN) build --manifest-path harness/cli/Cargo.toml --out target/wheels
