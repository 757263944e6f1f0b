# `make run` and `make test` install what they need. PROFILE=dev builds faster, and runs slower.
PROFILE ?= release
TARGET := $(or $(CARGO_TARGET_DIR),target)
BUILT := $(if $(filter dev,$(PROFILE)),debug,$(PROFILE))
export CYCLE := $(abspath $(TARGET)/$(BUILT)/examples/cycle)

# wasm-bindgen's command must be of the same version as its library. It is kept between checkouts.
BINDGEN_VERSION := $(shell sed -n '/^name = "wasm-bindgen"$$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
BINDGEN_ROOT := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/tallyline/wasm-bindgen-$(BINDGEN_VERSION)
BINDGEN := $(BINDGEN_ROOT)/bin/wasm-bindgen
NODE_MODULES := node_modules/.package-lock.json

.PHONY: run build page wasm host test lint browsers bench recipes packages
.NOTPARALLEL:

run: build
	node www/scripts/serve.js

build: wasm page

page: $(NODE_MODULES)
	node www/scripts/build.js

wasm: $(BINDGEN)
	@test -d "$$(rustc --print target-libdir --target wasm32-unknown-unknown)" || rustup target add wasm32-unknown-unknown
	cargo build --locked --profile $(PROFILE) -p tallyline-web --target wasm32-unknown-unknown
	$(BINDGEN) --target web --remove-name-section --out-name core --out-dir www/src/engine/wasm \
		$(TARGET)/wasm32-unknown-unknown/$(BUILT)/tallyline_web.wasm

host:
	cargo build --locked --profile $(PROFILE) --example cycle

test: build host lint browsers
	cargo test --locked
	tests/tables/run
	node --test --test-concurrency=1 tests/browser/*.test.js

lint: wasm $(NODE_MODULES)
	@cargo fmt --version >/dev/null 2>&1 && cargo clippy --version >/dev/null 2>&1 || rustup component add rustfmt clippy
	cargo fmt --all --check
	cargo clippy --locked --all-targets -- -D warnings
	cargo clippy --locked -p tallyline-web --target wasm32-unknown-unknown -- -D warnings
	npx biome ci --error-on-warnings
	npx tsc -p www

browsers:
	@tests/browser/install

bench: build host browsers
	node tests/bench/run.js $(ROWS)

recipes: host
	tests/recipes/run

packages: wasm host browsers $(NODE_MODULES)
	tests/packages/run

$(BINDGEN):
	cargo install wasm-bindgen-cli --locked --version $(BINDGEN_VERSION) --root $(BINDGEN_ROOT)

$(NODE_MODULES): package-lock.json
	npm ci --no-audit --no-fund
