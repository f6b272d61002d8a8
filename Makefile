# The front door. CMake does the building.
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory

# $(call cmake_build,FOLDER,OPTIONS,TARGETS)
cmake_build = cmake -S . -B $(1) $(2) >/dev/null && cmake --build $(1) -j $(JOBS) --target $(3)
CLANG = -DCMAKE_C_COMPILER=clang -DCMAKE_CXX_COMPILER=clang++
NODE_TEST = node --test --test-reporter=spec --test-concurrency=$(JOBS)
# Tests grow thousands of plants, and the kernel would clear fresh pages for each.
KEEP_FREED_PAGES = GLIBC_TUNABLES=glibc.malloc.mmap_max=0:glibc.malloc.trim_threshold=1073741824

# Debian's Emscripten and npm find their own modules by this.
export NODE_PATH ?= /usr/share/nodejs
# Emscripten starts Python for every file, which is slow through a version manager's shim.
export EMSDK_PYTHON ?= $(wildcard /usr/bin/python3)
# Where scripts/install-node puts a Node, if the system's is too old.
export PATH := $(CURDIR)/build/tools/node/bin:$(PATH)

C_FILES = $(shell find include src cli web/bridge tests bench examples -name node_modules -prune -o \
            \( -name '*.[ch]' -o -name '*.cpp' \) -print)
# Only mingw-w64 compiles these, so clang-tidy does not see them.
WINDOWS_FILES = $(shell find windows -name '*.[ch]')

.PHONY: all deps node demo web workbench test test-web test-web-quick test-engines test-engines-quick lint lint-quick lint-tidy format bench docs gallery clean
.NOTPARALLEL:

all:
	$(call cmake_build,build,,midori_cli midori_shared)

deps:
	scripts/install-packages build

demo: deps all
	build/midori generate -s oak --seed 1 -o build/demo/oak.glb --preview build/demo/oak.png

# The second build, by another compiler, without SIMD and with asserts, must write the same bytes as the first.
test: node_modules
	scripts/install-packages build test
	$(call cmake_build,build,-DMIDORI_TESTS=ON,all)
	$(call cmake_build,build/scalar,-DMIDORI_SIMD=scalar -DCMAKE_C_FLAGS_RELEASE=-O3 -DCMAKE_CXX_FLAGS_RELEASE=-O0 $(CLANG),midori_cli)
	cd build && $(KEEP_FREED_PAGES) ctest -j $(JOBS) --output-on-failure
	$(NODE_TEST) tests/e2e/*.test.mjs

# The npm package, in web/dist. This file of it is the last to be written.
WEB = web/dist/workbench/service-worker.js
web: $(WEB)
$(WEB): node_modules $(shell find CMakeLists.txt cmake include src cli presets integrations schemas docs/lsystem.md web \
          \( -name dist -o -name node_modules -o -name __pycache__ -o -name 'LICENSE-*' \) -prune -o -type f -print)
	scripts/install-packages build web
	emcmake cmake -S . -B build/web >/dev/null 2>&1 && cmake --build build/web -j $(JOBS)
	node_modules/.bin/tsc -p web
	node web/scripts/assemble.mjs
	node_modules/.bin/vite build web/workbench

workbench: web
	web/dist/cli/main.js workbench

# The workbench's views and tools are slow on a software GPU, so CI has time only for the quick part.
test-web: test-web-quick
	$(NODE_TEST) tests/web/full/*.test.mjs

test-web-quick: web
	scripts/install-packages web-test
	$(call cmake_build,build,,midori_cli)
	$(NODE_TEST) tests/web/*.test.mjs

# Every kind of plant and a patch, in Godot and Blender. CI has time only for the quick part.
test-engines: test-engines-quick
	$(NODE_TEST) tests/engines/full/*.test.mjs

test-engines-quick: node_modules
	scripts/install-packages build test engines
	scripts/install-tools dotnet
	scripts/install-engines
	$(call cmake_build,build,-DMIDORI_TESTS=ON,midori_cli pose)
	$(NODE_TEST) tests/engines/*.test.mjs

lint: lint-quick lint-tidy

# `make web` checks the package's types, and the workbench's need the package.
lint-quick: web
	scripts/install-packages build test engines lint
	scripts/install-tools ruff
	build/tools/bin/ruff check .
	build/tools/bin/ruff format --check .
	mypy
	@clang-format --dry-run -Werror $(C_FILES) $(WINDOWS_FILES)
	shellcheck .ci/run examples/godot/prepare $$(grep -lE '^#!.*sh$$' scripts/*) integrations/handoff/run.sh
	node_modules/.bin/tsc -p web/workbench
	node_modules/.bin/eslint --max-warnings 0 .
	$(call cmake_build,build,-DMIDORI_TESTS=ON -DMIDORI_WERROR=ON,all)
	node scripts/check-layers.mjs

# It reads the build that `make test` or `make lint-quick` has left.
lint-tidy:
	@printf '%s\n' $(filter-out %.h,$(C_FILES)) | xargs -P $(JOBS) -n 1 clang-tidy --quiet -p build

format:
	@clang-format -i $(C_FILES) $(WINDOWS_FILES)

bench: web bench/node_modules
	scripts/install-packages web-test
	$(call cmake_build,build,,midori_cli time_geometry time_expand time_ivy time_bvh measure_process)
	node bench/run.mjs

docs: all
	scripts/translate-wind
	build/midori schema >schemas/species.schema.json
	build/midori schema --format markdown >docs/species-schema.md
	build/midori schema --kind lsystem --format markdown >docs/lsystem-settings.md
	build/midori schema --kind ivy >schemas/ivy.schema.json
	build/midori schema --kind ivy --format markdown >docs/ivy-schema.md
	build/midori schema --kind nature >schemas/patch.schema.json
	build/midori schema --kind nature --format markdown >docs/patch-schema.md
	build/midori schema --kind project >schemas/project.schema.json
	build/midori schema --kind project --format markdown >docs/project-schema.md

gallery: web
	$(call cmake_build,build,,gallery flora)
	build/gallery docs/pictures
	build/flora docs/pictures
	scripts/install-packages web-test
	node scripts/screenshots.mjs
	scripts/install-packages engines
	scripts/install-engines
	$(call cmake_build,build,,midori_cli)
	node scripts/guide-pictures.mjs
	node scripts/engine-pictures.mjs
	build/midori build examples/abbey -o build/abbey
	node scripts/abbey-picture.mjs build/abbey/contact_sheet.png
	examples/godot/prepare build/midori
	node scripts/forest-picture.mjs

node:
	@scripts/install-node

# npm leaves out the optional packages that do not suit its Node, so another Node needs them anew.
node_modules: package-lock.json
bench/node_modules: bench/package-lock.json
tests/formats/node_modules: tests/formats/package-lock.json
node_modules bench/node_modules tests/formats/node_modules: scripts/install-node | node
	cd $(@D) && npm ci --ignore-scripts
	touch $@

clean:
	rm -rf build web/dist
include pipeline.mk
