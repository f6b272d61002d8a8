cmake_minimum_required(VERSION 3.18)
project(midori VERSION 0.1.0 LANGUAGES C CXX)

option(MIDORI_TESTS "Build the tests (needs cmocka)" OFF)
option(MIDORI_WERROR "Treat warnings as errors" OFF)
set(MIDORI_SIMD "auto" CACHE STRING
    "auto (AVX2 where the processor has it), baseline, or scalar (no loop is vectorised)")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# No fused multiply-add, so that every platform rounds alike. The other two flags change no
# result; they let loops with sqrt and comparisons vectorise.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math)
add_compile_options(-Wall -Wextra -Wshadow $<$<COMPILE_LANGUAGE:C>:-Wmissing-prototypes>)
add_compile_definitions(_POSIX_C_SOURCE=200809L)
if(MIDORI_WERROR)
  add_compile_options(-Werror)
endif()
if(NOT MIDORI_SIMD STREQUAL "auto")
  add_compile_definitions(MIDORI_NO_AVX2)
endif()
if(MIDORI_SIMD STREQUAL "scalar")
  add_compile_options(-fno-tree-vectorize -fno-tree-slp-vectorize)
endif()

find_package(Threads REQUIRED)
find_library(DEFLATE_LIBRARY deflate REQUIRED)
find_library(NETTLE_LIBRARY nettle REQUIRED)

file(GLOB presets CONFIGURE_DEPENDS presets/*/*.toml)
set(preset_rows ${CMAKE_BINARY_DIR}/generated/presets.inc)
add_custom_command(
  OUTPUT ${preset_rows}
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/presets -DOUTPUT=${preset_rows}
          -P ${PROJECT_SOURCE_DIR}/cmake/embed_presets.cmake
  DEPENDS ${presets} cmake/embed_presets.cmake)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
add_library(midori STATIC ${library_sources} ${preset_rows})
target_include_directories(midori PUBLIC include PRIVATE src ${CMAKE_BINARY_DIR}/generated)
target_link_libraries(midori PRIVATE ${DEFLATE_LIBRARY} ${NETTLE_LIBRARY} Threads::Threads m)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.c)
add_executable(midori_cli ${cli_sources})
set_target_properties(midori_cli PROPERTIES OUTPUT_NAME midori)
target_include_directories(midori_cli PRIVATE src) # for the helpers in base/
target_link_libraries(midori_cli PRIVATE midori)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Loading the shared C++ library would add most of a millisecond to every start.
  target_link_options(midori_cli PRIVATE -static-libstdc++ -static-libgcc)
endif()
