# Packaging, and the checks that are too slow for CI. The Makefile includes this.
.PHONY: dist deb windows blender-extension test-install test-docs test-formats test-ports test-cluster test-sanitizers fuzz coverage

dist: node deb windows blender-extension web
	npm pack --workspace web --pack-destination build/dist --silent

blender-extension:
	scripts/pack-blender

# Blender's extension is also tried with the npm package's command.
test-engines: web

deb: deps all
	scripts/install-packages deb
	cd build && cpack -G DEB -B $(CURDIR)/build/dist

windows:
	scripts/install-ports windows
	$(call cmake_build,build/windows,--no-warn-unused-cli -DCMAKE_TOOLCHAIN_FILE=windows/toolchain.cmake,midori_cli midori_shared)
	cd build/windows && rm -f *.zip && cpack && mkdir -p ../dist && cp *.zip ../dist

test-install: node_modules deb
	scripts/install-packages test install
	$(call cmake_build,build,,read_tree)
	$(NODE_TEST) tests/install/*.test.mjs

# The manual's commands, with the large ones that `make test` leaves out.
test-docs: node_modules deps all
	MIDORI_ALL_DOCS=1 $(NODE_TEST) tests/e2e/docs.test.mjs

# FBX, USD and OBJ, read by Autodesk's SDK, OpenUSD, Blender and Godot.
test-formats: node_modules tests/formats/node_modules all
	scripts/install-packages engines
	scripts/install-engines
	scripts/install-tools usdchecker
	$(NODE_TEST) tests/formats/*.test.mjs

# $(call golden_under,EMULATOR): all but the test of locales, which needs glibc's own tools.
golden_under = env MIDORI_BUILD=$(CURDIR)/tests/ports/$(1) $(NODE_TEST) --test-name-pattern='golden hashes' \
  tests/e2e/golden.test.mjs

test-ports: export MIDORI_RUN_SECONDS = 900
test-ports: node_modules windows
	scripts/install-packages emulators
	scripts/install-ports arm64
	$(call cmake_build,build,,midori_cli read_tree)
	$(call cmake_build,build/arm64,--no-warn-unused-cli -DCMAKE_TOOLCHAIN_FILE=cmake/arm64.cmake,midori_cli)
	cd build/ports && rm -rf unpacked && cmake -E tar xf ../windows/midori-*-windows-x64.zip && mv midori-*-windows-x64 unpacked
	scripts/with-wine $(call golden_under,wine)
	scripts/with-wine $(NODE_TEST) tests/ports/*.test.mjs
	$(call golden_under,qemu)

test-cluster: node_modules deps all
	scripts/install-packages cluster
	$(NODE_TEST) tests/cluster/*.test.mjs

# $(call checked_build,FOLDER,FLAGS,TARGETS,OPTIONS)
checked_build = scripts/install-packages build test sanitizers && $(call cmake_build,$(1),$(CLANG) $(4) \
  -DMIDORI_TESTS=ON -DCMAKE_BUILD_TYPE=None "-DCMAKE_C_FLAGS=$(2)" "-DCMAKE_CXX_FLAGS=$(2)",$(3))

# $(call drive,FOLDER,TESTS): the command line's tests, on another build.
drive = MIDORI_BUILD=$(CURDIR)/$(1) $(NODE_TEST) $(2:%=tests/e2e/%.test.mjs)

# pointer-overflow is left out because it reports NULL + 0, which ends every loop over an empty list.
ASAN = -O2 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link \
       -fno-sanitize=pointer-overflow -fno-sanitize-recover=all
TSAN = -O2 -gline-tables-only -fsanitize=thread

# TSan is not yet running when the loader chooses among AVX2 kernels, so that build has none.
test-sanitizers: node_modules
	$(call checked_build,build/asan,$(ASAN),checked)
	cd build/asan && ctest -j $(JOBS) --output-on-failure
	$(call drive,build/asan,golden shards)
	$(call checked_build,build/tsan,$(TSAN),threaded,-DMIDORI_SIMD=baseline)
	cd build/tsan && ctest -j $(JOBS) --output-on-failure -L threads
	$(call drive,build/tsan,golden shards files)

fuzz:
	$(call checked_build,build/asan,$(ASAN),fuzzer)
	scripts/fuzz $(READERS)

# At -O1, clang 14 miscompiles some conditions once it counts them.
COVERAGE = -O2 -fprofile-instr-generate -fcoverage-mapping

coverage: node_modules
	$(call checked_build,build/coverage,$(COVERAGE),checked read_tree,-DMIDORI_SIMD=baseline)
	JOBS=$(JOBS) scripts/coverage

# The square kilometre of examples/godot, with the plugin beside it. Godot is not needed for this.
.PHONY: godot-example bench-godot
godot-example: deps all
	examples/godot/prepare build/midori

bench-godot: node_modules godot-example
	scripts/install-packages engines
	scripts/install-engines
	node bench/godot.mjs
