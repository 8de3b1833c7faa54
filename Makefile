# Each target installs the system packages that it lacks; scripts/packages.txt lists them.

PROFILE ?= release
SEEDS ?= 1-2000
SECONDS ?= 600
# Recast's build script watches a variable of this name, and would run again each time it changed.
unexport PROFILE

TARGET := $(or $(CARGO_TARGET_DIR),target)
VENV := $(TARGET)/venv
# Debian's numpy is for Debian's Python, which may not be the first on the PATH.
SYSTEM_PYTHON := /usr/bin/python3
SHELL_SCRIPTS = $(shell grep -rlE '^.!.*\b(ba)?sh$$' .ci scripts)

.PHONY: help play dist test lint simulate soak fuzz test-deploy bench assets screenshots
.NOTPARALLEL:

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-13s%s\n", $$1, $$2 }' Makefile

play: ## Build and open the game. PROFILE=dev builds sooner and runs slower; ARGS="..." passes flags
	@scripts/check-rust
	@scripts/install-packages client
	cargo run --locked --profile $(PROFILE) --package sortie -- $(ARGS)

# Built together, the server would get the client's features of the crates that they share.
dist: ## Make an archive of each program, with its dependencies' licences, in target/dist
	@scripts/check-rust
	@scripts/install-packages client dist
	cargo build --locked --profile $(PROFILE) --package sortie-server
	cargo build --locked --profile $(PROFILE) --package sortie
	python3 scripts/dist.py $(TARGET)/$(PROFILE:dev=debug) $(TARGET)/dist

# Any other choice of packages or targets changes Bevy's features, and builds it again.
test: lint ## Run the linters and every test
	@scripts/install-packages headless
	cargo build --workspace --all-targets --locked
	TEST_PYTHON=$(abspath $(VENV))/bin/python cargo test --workspace --locked

lint: $(VENV)/installed ## Run the linters alone
	@scripts/check-rust clippy rustfmt
	@scripts/install-packages client lint
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	cargo clippy --workspace --all-targets --locked --no-default-features -- -D warnings
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy
	shellcheck --severity=warning $(SHELL_SCRIPTS)

simulate: ## Run the network simulation. SEEDS=7 or SEEDS=1-2000 picks the storms
	@scripts/check-rust
	@scripts/install-packages server
	SEEDS='$(SEEDS)' cargo test --workspace --locked --test simulated storm::chosen_seeds -- --ignored --nocapture

soak: ## Have bots join a server and be killed for half an hour, and check that nothing leaks
	@scripts/check-rust
	@scripts/install-packages client
	cargo build --workspace --locked --bin sortie-server --test binaries
	cargo test --workspace --locked --test binaries endurance::after -- --ignored --nocapture

fuzz: ## Fuzz each parser for ten minutes. SECONDS=60 is quicker; TARGETS="map level" picks some
	@scripts/check-rust
	@scripts/install-packages server
	scripts/fuzz $(TARGET)/fuzz $(SECONDS) $(TARGETS)

test-deploy: ## Build the server's image and test the compose match. Needs Docker; PROFILE=dev builds sooner
	scripts/test-deploy $(PROFILE)

bench: ## Measure the server, beside OpenArena if that is installed. ARGS="--only tick idle" picks parts
	@scripts/check-rust
	@scripts/install-packages server bench
	cargo build --locked --release --package sortie-server
	PYTHONPATH=scripts python3 -m bench $(TARGET)/release/sortie-server $(TARGET)/tick.svg $(ARGS)

assets: ## Remake the maps, models and sounds
	@scripts/check-rust
	@scripts/install-packages assets server
	PYTHONPATH=assets/scripts python3 -m maps assets/maps
	cargo run --locked --package sortie-map-import --example prepare_builtin_maps -- assets/maps/*.glb
	blender -b --factory-startup --python-exit-code 1 -P assets/scripts/models/build.py
	PYTHONPATH=assets/scripts $(SYSTEM_PYTHON) -m sounds assets/sounds

screenshots: ## Save a picture of every screen and game in target/screenshots. ARGS="title crypt" picks some
	@scripts/check-rust
	@scripts/install-packages client headless
	cargo build --workspace --all-targets --locked
	SORTIE=$(TARGET)/debug/sortie scripts/screenshots $(TARGET)/screenshots $(ARGS)

$(VENV)/installed: scripts/requirements.txt
	@scripts/install-packages lint
	python3 -m venv --clear $(VENV)
	$(VENV)/bin/pip install --quiet --requirement $<
	@touch $@
