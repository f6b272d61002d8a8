# What tries to break the library. pipeline.mk builds it under the sanitizers.
file(GLOB reader_sources CONFIGURE_DEPENDS tests/fuzz/*.c)
list(FILTER reader_sources EXCLUDE REGEX "/fuzzer\\.c$")
add_library(readers STATIC ${reader_sources} "$<FILTER:$<TARGET_OBJECTS:cli_objects>,EXCLUDE,/cli/main\\.c>")
add_dependencies(readers cli_objects)
target_include_directories(readers PRIVATE cli)
target_link_libraries(readers PUBLIC test_support)
target_link_libraries(test_readers PRIVATE readers)

target_sources(test_memory PRIVATE tests/memory/allocator.cpp)
target_link_options(test_memory PRIVATE LINKER:--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free)

add_library(adopt_locale MODULE tests/locale/adopt.c)

# What ASan, UBSan and the coverage run.
list(TRANSFORM tests REPLACE ".*/|\\.c$" "" OUTPUT_VARIABLE test_programs)
add_custom_target(checked)
add_dependencies(checked ${test_programs} midori_cli adopt_locale)

# What TSan runs. Its runtime has an operator new of its own, so test_memory would not link.
set(threaded_programs test_kit test_paint test_patch test_preview test_threads)
set_tests_properties(${threaded_programs} PROPERTIES LABELS threads)
add_custom_target(threaded)
add_dependencies(threaded ${threaded_programs} midori_cli adopt_locale)

# Without libFuzzer it is only compiled, so that the linters see it.
if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzzer tests/fuzz/fuzzer.c)
  target_link_options(fuzzer PRIVATE -fsanitize=fuzzer)
else()
  add_library(fuzzer OBJECT tests/fuzz/fuzzer.c)
endif()
target_link_libraries(fuzzer PRIVATE readers)

# Tracing comparisons guides the fuzzer through a parser, but only slows geometry and painting.
if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
  set(arithmetic ${library_sources} ${support_sources} ${tests})
  list(FILTER arithmetic EXCLUDE REGEX "/src/(adapters|fields|recipe)/|/(grammar|patch|validate)/|/(read|arbaro)\\.c$")
  set_source_files_properties(${arithmetic} PROPERTIES COMPILE_OPTIONS -fno-sanitize-coverage=trace-cmp)
endif()

# In a JPEG that ends too early, stb_image shifts a zero by too many bits, which is still zero.
if(CMAKE_C_FLAGS MATCHES "undefined")
  set_property(SOURCE src/adapters/image/bitmap_stb.c APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=shift-exponent)
endif()
