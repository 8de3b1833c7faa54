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

# `cargo clippy` checks every dependency apart from building it. CI builds them all anyway, so it has clippy compile
# our crates, and a build then lints them.
ifeq ($(notdir $(RUSTC_WORKSPACE_WRAPPER)),clippy-rustc)
clippy = build $(1)
else
clippy = clippy $(1) -- -D warnings
endif

.PHONY: help play host web dist test lint simulate soak fuzz test-web test-deploy bench bench-transports assets screenshots web-screenshots
.NOTPARALLEL:

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-17s%s\n", $$1, $$2 }' Makefile

play: ## Build and open the game. PROFILE=dev builds sooner and runs slower; ARGS="..." passes flags
	@scripts/check-rust
	@scripts/install-packages client
	cargo run --locked --profile $(PROFILE) --package sortie -- $(ARGS)

host: web ## Build the server and the browser client, serve, and print the link. ARGS="..." passes flags
	@scripts/install-packages server
	cargo run --locked --profile $(PROFILE) --package sortie-server -- $(ARGS)

web: ## Build the browser client into target/web. PROFILE=dev builds sooner, and is far larger and slower
	@scripts/install-packages web
	scripts/build-web $(PROFILE)

# Built together, the server would get the client's features of the crates that they share.
dist: web ## Make an archive of each program, with the browser client and all licences, in target/dist
	@scripts/install-packages client dist
	cargo build --locked --profile $(PROFILE) --package sortie-server
	cargo build --locked --profile $(PROFILE) --package sortie
	python3 scripts/dist.py $(TARGET)/$(PROFILE:dev=debug) $(TARGET)/web $(TARGET)/dist

# Any other choice of packages or targets changes Bevy's features, and builds it again.
test: lint ## Run the linters and every test
	@scripts/install-packages headless
	cargo build --workspace --all-targets --locked
	TEST_PYTHON=$(abspath $(VENV))/bin/python cargo test --workspace --locked

lint: $(VENV)/installed ## Run the linters alone
	@scripts/check-rust clippy rustfmt
	@scripts/install-packages client lint
	cargo fmt --all --check
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy
	shellcheck --severity=warning $(SHELL_SCRIPTS)
	cargo $(call clippy,--workspace --all-targets --locked --no-default-features)
	cargo $(call clippy,--workspace --all-targets --locked)
	scripts/wasm-cargo $(call clippy)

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

test-web: web-programs ## Play the browser client in Chromium. PROFILE=dev builds sooner; ARGS="-k flight" picks tests
	$(VENV)/bin/pytest $(ARGS)

test-deploy: ## Build the server's image and test the compose match. Needs Docker; PROFILE=dev builds sooner
	scripts/test-deploy $(PROFILE)

# The optimised client takes an hour to build, so it is built only for the part that needs it.
BENCH_FRAMES = $(if $(findstring --only,$(ARGS)),$(findstring frames,$(ARGS)),frames)
bench: ## Measure the server and the client's frames, beside OpenArena if that is installed. ARGS="--only tick idle" picks parts
	@scripts/check-rust
	@scripts/install-packages server bench
	cargo build --locked --release --package sortie-server
	$(if $(BENCH_FRAMES),@scripts/install-packages client headless)
	$(if $(BENCH_FRAMES),cargo build --locked --release --package sortie)
	PYTHONPATH=scripts python3 -m bench --server $(TARGET)/release/sortie-server --client $(TARGET)/release/sortie --out $(TARGET) $(ARGS)

bench-transports: ## Measure what a player costs the server over UDP, WebRTC and a WebSocket
	@scripts/check-rust
	@scripts/install-packages server
	cargo build --locked --release --package sortie-server
	TEST_BINARIES=$(abspath $(TARGET)/release) cargo test --workspace --locked --test binaries tunnels::cost -- --ignored --nocapture

assets: ## Remake the maps, models, sounds and pictures
	@scripts/check-rust
	@scripts/install-packages assets server
	PYTHONPATH=assets/scripts python3 -m maps assets/maps
	cargo run --locked --package sortie-map-import --example prepare_builtin_maps -- assets/maps/*.glb
	blender -b --factory-startup --python-exit-code 1 -P assets/scripts/models/build.py
	PYTHONPATH=assets/scripts $(SYSTEM_PYTHON) -m page client/web
	PYTHONPATH=assets/scripts $(SYSTEM_PYTHON) -m scenes assets/scenes
	PYTHONPATH=assets/scripts $(SYSTEM_PYTHON) -m sounds --tracks assets/tracks assets/sounds

screenshots: ## Save a picture of every screen and game in target/screenshots. ARGS="title crypt" picks some
	@scripts/check-rust
	@scripts/install-packages client headless
	cargo build --workspace --all-targets --locked
	SORTIE=$(TARGET)/debug/sortie scripts/screenshots $(TARGET)/screenshots $(ARGS)

web-screenshots: web-programs ## Picture the page and each game in browsers, in target/web-screenshots, and weigh a visit
	@scripts/install-packages firefox
	$(VENV)/bin/python tests/web/screenshots.py $(TARGET)/web-screenshots $(ARGS)

# TEST_WEB names a bundle to take as it is, and TEST_BINARIES a folder that has sortie-server.
.PHONY: web-programs
web-programs: $(VENV)/installed $(if $(TEST_WEB),,web)
	@scripts/install-packages headless browsers
ifndef TEST_BINARIES
	@scripts/install-packages server
	cargo build --locked --package sortie-server
endif

$(VENV)/installed: scripts/requirements.txt
	@scripts/install-packages lint
	python3 -m venv --clear $(VENV)
	$(VENV)/bin/pip install --quiet --requirement $<
	@touch $@
