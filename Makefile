# make                   build build/flamefold; honours CC, CPPFLAGS, CFLAGS and LDFLAGS
# make deps              install the Debian packages that the other goals on the command line need
# make deps-all          install those for every goal, and for the tests that are otherwise skipped
# make demo              render a graph and a report from a recording in fixtures/
# make examples          redraw the pictures and the outputs in README.md and docs/
# make install           and uninstall: into PREFIX (/usr/local), below DESTDIR
# make dist              pack the source into build/; `make deb` builds a Debian package there
# make test              run the tests; docs/architecture.md lists the other checks
# make bench             time flamefold beside its peers; FLAMEGRAPH=DIR adds the Perl ones
# make bench-record      only the part of that which gives what each recorder costs
# make bench-gate        print how often the gate is right (about 90 minutes)
VERSION := 0.2.0

BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
JOBS := $(shell nproc 2>/dev/null || echo 1)
ifeq ($(MAKELEVEL)$(filter -j%,$(MAKEFLAGS)),0)
MAKEFLAGS += -j$(JOBS)
endif
MAKEFLAGS += --no-print-directory
# No test or benchmark may ask a real server for symbols.
unexport DEBUGINFOD_URLS

BUILD_PACKAGES := gcc libc6-dev pkg-config uthash-dev libxml2-dev libprotobuf-c-dev \
	protobuf-c-compiler libcmark-dev libelf-dev libdw-dev libiberty-dev libdeflate-dev liblzma-dev \
	zlib1g-dev libzstd-dev libutf8proc-dev libinih-dev libyajl-dev libdebuginfod-dev
# Without libc6-dbg a thread's entry point has no name, and a whole stack cannot be told by it.
TEST_PACKAGES := libcriterion-dev librsvg2-bin protobuf-compiler g++ binutils linux-perf jq xz-utils zip zstd \
	git libxml2-utils cmark-gfm libc6-dbg dwz curl
NODE_PACKAGES := $(if $(shell command -v npm),,nodejs npm)
LINT_PACKAGES := clang clang-format clang-tidy shellcheck pyflakes3 zsh $(NODE_PACKAGES)
BROWSER_PACKAGES := chromium firefox-esr fonts-dejavu-core $(NODE_PACKAGES)
FUZZ_PACKAGES := clang libclang-rt-dev llvm
INSTALL_TEST_PACKAGES := dpkg-dev man-db zsh
OPTIONAL_PACKAGES := gcovr lld golang-go gcc-aarch64-linux-gnu libc6-dev-arm64-cross \
	$(if $(shell command -v rustc),,rustc) $(if $(shell command -v javac),,default-jdk-headless)

# Expanded only in recipes, so that `make deps` can install these first.
LIBRARIES := libxml-2.0 libprotobuf-c libcmark libelf libdw libdeflate liblzma zlib libzstd libutf8proc \
	inih yajl
INCLUDES = -I. -isystem $(BUILD)/generated \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES)))
LINKED = $(shell $(PKG_CONFIG) --libs $(LIBRARIES)) -liberty -lm -ldl -pthread
LANGUAGE := -std=c11 -D_GNU_SOURCE -DFLAMEFOLD_VERSION='"$(VERSION)"'
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wvla -Wundef
COMPILE = $(CC) $(LANGUAGE) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) -MD -MP -c $< -o $@

SOURCES := $(sort $(shell find aggregate render src -name '*.c'))
PROTOS := $(sort $(shell find render src -name '*.proto'))
TEMPLATES := $(sort $(wildcard templates/*))
TEST_SOURCES := $(sort $(shell find tests -name '*.c' -not -path 'tests/programs/*' -not -path 'tests/bench/*' -not -path 'tests/fuzz/*'))
GENERATED := $(PROTOS:%.proto=$(BUILD)/generated/%.pb-c.c) $(BUILD)/generated/templates.c
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o) $(GENERATED:.c=.o)
LIBRARY_OBJECTS := $(filter-out %/cli/main.o,$(OBJECTS))
TEST_OBJECTS := $(TEST_SOURCES:%.c=$(BUILD)/%.o)

# Given on the command line, deps comes before everything, even in a parallel build.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

.PHONY: install uninstall dist deb test-install coverage
.PHONY: all deps deps-all demo examples test test-browser bench bench-record bench-gate fuzz sanitize sanitize-threads lint format clean
.DELETE_ON_ERROR:
.SECONDARY: $(GENERATED)

all: $(BUILD)/flamefold

deps:
	@scripts/install-packages $(BUILD_PACKAGES) \
		$(if $(filter-out deps demo all install dist deb,$(MAKECMDGOALS))$(filter 1,$(words $(MAKECMDGOALS))),$(TEST_PACKAGES)) \
		$(if $(filter lint format,$(MAKECMDGOALS)),$(LINT_PACKAGES)) \
		$(if $(filter fuzz,$(MAKECMDGOALS)),$(FUZZ_PACKAGES)) \
		$(if $(filter coverage,$(MAKECMDGOALS)),gcovr) \
		$(if $(filter deb test-install,$(MAKECMDGOALS)),dpkg-dev) \
		$(if $(filter test-install,$(MAKECMDGOALS)),$(INSTALL_TEST_PACKAGES)) \
		$(if $(filter test-browser examples,$(MAKECMDGOALS)),$(BROWSER_PACKAGES))

deps-all:
	@scripts/install-packages $(BUILD_PACKAGES) $(TEST_PACKAGES) $(LINT_PACKAGES) \
		$(BROWSER_PACKAGES) $(FUZZ_PACKAGES) $(INSTALL_TEST_PACKAGES) $(OPTIONAL_PACKAGES)

$(BUILD)/flamefold: $(OBJECTS)
	@echo "LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LINKED) $(LDLIBS) -o $@

$(BUILD)/run-tests: $(TEST_OBJECTS) $(LIBRARY_OBJECTS)
	@echo "LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LINKED) $$($(PKG_CONFIG) --libs criterion) $(LDLIBS) -o $@

$(BUILD)/generated/%.pb-c.c: %.proto | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@protoc-c --c_out=$(BUILD)/generated $<

$(BUILD)/generated/templates.c: $(TEMPLATES) scripts/embed-templates | $(AFTER_DEPS)
	@mkdir -p $(@D)
	@scripts/embed-templates $(TEMPLATES) >$@

$(BUILD)/generated/%.o: $(BUILD)/generated/%.c
	@$(COMPILE)

$(BUILD)/tests/%.o: WARNINGS := -Wall -Wextra -Wno-missing-field-initializers
$(BUILD)/%.o: %.c Makefile | $(GENERATED)
	@echo "CC $<"
	@mkdir -p $(@D)
	@$(COMPILE) $(WARNINGS)

$(BUILD)/flamefold.1: $(BUILD)/flamefold packaging/make-manual
	packaging/make-manual $< >$@

PROGRAM := $(DESTDIR)$(PREFIX)/bin/flamefold
MANUAL := $(DESTDIR)$(PREFIX)/share/man/man1/flamefold.1
FOR_BASH := $(DESTDIR)$(PREFIX)/share/bash-completion/completions/flamefold
ZSH_FUNCTIONS := $(if $(filter /usr,$(PREFIX)),vendor-completions,site-functions)
FOR_ZSH := $(DESTDIR)$(PREFIX)/share/zsh/$(ZSH_FUNCTIONS)/_flamefold
DOCS := $(DESTDIR)$(PREFIX)/share/doc/flamefold

install: $(BUILD)/flamefold $(BUILD)/flamefold.1
	install -D -m 755 $(BUILD)/flamefold "$(PROGRAM)"
	install -D -m 644 $(BUILD)/flamefold.1 "$(MANUAL)"
	install -D -m 644 packaging/completion.bash "$(FOR_BASH)"
	install -D -m 644 packaging/completion.zsh "$(FOR_ZSH)"
	install -D -m 644 -t "$(DOCS)" README.md LICENSE
	install -D -m 644 -t "$(DOCS)/docs" docs/*.*
	install -D -m 644 -t "$(DOCS)/docs/guides" docs/guides/*
	install -D -m 644 -t "$(DOCS)/docs/examples" docs/examples/*
	install -D -m 644 -t "$(DOCS)/templates" $(TEMPLATES)

uninstall:
	rm -f "$(PROGRAM)" "$(MANUAL)" "$(FOR_BASH)" "$(FOR_ZSH)"
	rm -rf "$(DOCS)"

DISTRIBUTED := .ci .clang-format .clang-tidy .gitignore LICENSE Makefile README.md action.yml aggregate docs \
	eslint.config.js fixtures flamefold.ini packaging render scripts src templates tests tsconfig.json

dist:
	@mkdir -p $(BUILD)
	tar --sort=name --owner=0 --group=0 --numeric-owner --transform 's,^,flamefold-$(VERSION)/,S' \
		-czf $(BUILD)/flamefold-$(VERSION).tar.gz $(DISTRIBUTED)

deb: $(BUILD)/flamefold $(BUILD)/flamefold.1
	rm -rf $(BUILD)/deb
	@$(MAKE) install DESTDIR=$(BUILD)/deb PREFIX=/usr
	packaging/make-deb $(BUILD)/deb $(VERSION) $(BUILD)

test-install: dist deb
	tests/install $(BUILD) $(VERSION)

demo: $(BUILD)/flamefold
	@mkdir -p $(BUILD)/demo
	@echo "The sample recording comes without its C library, so expect a note on that library's symbols."
	$< graph fixtures/orders.data --symfs fixtures/root -o $(BUILD)/demo/flame.svg
	$< report fixtures/orders.data --symfs fixtures/root -o $(BUILD)/demo/report.md
	@echo "The flame graph is $(BUILD)/demo/flame.svg; open it in a browser."
	@echo "The report is $(BUILD)/demo/report.md."

examples: $(BUILD)/flamefold
	scripts/redraw-examples $<

test: $(BUILD)/flamefold $(BUILD)/run-tests
	@$(if $(TEST_FLAGS),,rm -rf $(BUILD)/seeds;) mkdir -p $(BUILD)/seeds
	FLAMEFOLD=$(abspath $<) FLAMEFOLD_SEEDS=$(abspath $(BUILD))/seeds $(BUILD)/run-tests --jobs $(JOBS) $(TEST_FLAGS)

NPM_INSTALL := npm install --silent --no-audit --no-fund --ignore-scripts
NODE_MODULES := $(abspath $(BUILD))/node/node_modules

$(NODE_MODULES): tests/browser/package.json | $(AFTER_DEPS)
	@mkdir -p $(@D)
	cp $< $(@D) && cd $(@D) && $(NPM_INSTALL)
	@touch $@

test-browser: $(BUILD)/flamefold $(NODE_MODULES)
	FLAMEFOLD=$(abspath $<) NODE_PATH=$(NODE_MODULES) node --test tests/browser/*.test.js

$(BUILD)/convert: $(BUILD)/tests/bench/convert.o $(LIBRARY_OBJECTS)
	@$(CC) $(CFLAGS) $(LDFLAGS) $^ $(LINKED) $(LDLIBS) -o $@

bench: $(BUILD)/flamefold $(BUILD)/convert
	@$(MAKE) bench-record
	@mkdir -p $(BUILD)/bench/speed
	cp tests/bench/package.json $(BUILD)/bench/speed && cd $(BUILD)/bench/speed && $(NPM_INSTALL)
	FLAMEFOLD=$(abspath $<) CONVERT=$(abspath $(BUILD)/convert) FLAMEGRAPH=$(abspath $(FLAMEGRAPH)) \
		node tests/bench/speed.js $(BUILD)/bench/speed

bench-record: $(BUILD)/flamefold
	FLAMEFOLD=$(abspath $<) node tests/bench/recorders.js $(BUILD)/bench/record

WORKLOADS ?= report
bench-gate: $(BUILD)/flamefold
	@scripts/install-packages python3 lua5.4 sqlite3 xz-utils $(if $(filter tuning,$(WORKLOADS)),g++ bzip2 default-jdk-headless)
	FLAMEFOLD=$(abspath $<) node tests/bench/gate.js $(BUILD)/bench/gate $(WORKLOADS) $(TRIALS)

# Tables of lines are all the debug information that a sanitizer's report needs.
SANITIZED := -O1 -g1 -fno-sanitize-recover=all

# The tests start the program thousands of times, which is quicker with the runtimes linked in and
# nothing to relocate.
sanitize: | $(AFTER_DEPS)
	@$(MAKE) test BUILD=$(BUILD)/sanitize CC=gcc LDFLAGS='-no-pie -static-libasan -static-libubsan' \
		CFLAGS='$(SANITIZED) -fno-pie -fsanitize=address,undefined'

# ThreadSanitizer cannot place its shadow memory where addresses are as random as new kernels make them.
sanitize-threads: $(BUILD)/run-tests
	@$(MAKE) all BUILD=$(BUILD)/threads CFLAGS='$(SANITIZED) -fsanitize=thread'
	FLAMEFOLD=$(abspath $(BUILD))/threads/flamefold TSAN_OPTIONS=halt_on_error=1 \
		$$(setarch -R true 2>/dev/null && echo setarch -R) $< --jobs $(JOBS) --filter 'jobs/*'

coverage: | $(AFTER_DEPS)
	@mkdir -p $(BUILD)/coverage && find $(BUILD)/coverage -name '*.gcda' -delete
	@$(MAKE) test BUILD=$(BUILD)/coverage CC=gcc CFLAGS='-O1 -g --coverage'
	gcovr -j $(JOBS) --filter '(aggregate|render|src)/' --fail-under-line 90 $(BUILD)/coverage

$(BUILD)/fuzzer: $(BUILD)/tests/fuzz/fuzzer.o $(LIBRARY_OBJECTS)
	@$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) $^ $(LINKED) $(LDLIBS) -o $@

$(BUILD)/seeds:
	@$(MAKE) test

FUZZ_SECONDS ?= 300
fuzz: | $(BUILD)/seeds
	@$(MAKE) $(BUILD)/fuzz/fuzzer BUILD=$(BUILD)/fuzz CC=clang \
		CFLAGS='$(SANITIZED) -fsanitize=address,undefined,fuzzer-no-link'
	tests/fuzz/run $(BUILD)/fuzz/fuzzer $(BUILD)/seeds $(FUZZ_SECONDS) $(FUZZ_TARGETS)

FORMATTED = $(shell find aggregate render src tests fixtures docs -name '*.[ch]' -o -name '*.cc')
SCRIPTS = $(shell grep -rlIE --exclude='*.md' '^#!/bin/(ba)?sh' .ci docs packaging scripts tests fixtures) packaging/completion.bash
TIDIED := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(SOURCES) $(TEST_SOURCES) tests/bench/convert.c tests/fuzz/fuzzer.c)

# If CFLAGS has -Werror, the objects that clang-tidy waits for have been gcc's check already.
lint: $(TIDIED) $(NODE_MODULES)
	NODE_PATH=$(NODE_MODULES) $(NODE_MODULES)/.bin/eslint --max-warnings 0 templates tests
	$(NODE_MODULES)/.bin/tsc --project tsconfig.json
	@clang-format --dry-run --Werror $(FORMATTED)
	scripts/check-includes
	shellcheck $(SCRIPTS)
	zsh -n packaging/completion.zsh
	pyflakes3 tests/bench/*.py
	scripts/lint-recipes
	@$(if $(filter -Werror,$(CFLAGS)),,$(MAKE) all BUILD=$(BUILD)/gcc CC=gcc CFLAGS='-O2 -Werror')
	@$(MAKE) all BUILD=$(BUILD)/clang CC=clang CFLAGS='-O0 -Werror'

# The object stands in for the headers that the file includes. The analyzer spends most of its time
# in functions whose paths it cannot exhaust anyway, so it gives up on one sooner than by default.
ANALYZER := -Xclang -analyzer-config -Xclang max-nodes=75000
$(BUILD)/tidy/%.ok: %.c $(BUILD)/%.o .clang-tidy
	@echo "TIDY $<"
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) $(INCLUDES) $(ANALYZER) >$@ 2>&1 || { cat $@; false; }

format: | $(AFTER_DEPS)
	@clang-format -i $(FORMATTED)

clean:
	rm -rf $(BUILD)

-include $(OBJECTS:.o=.d) $(TEST_OBJECTS:.o=.d)
