cmake_minimum_required(VERSION 3.19)
project(midori VERSION 0.2.0 LANGUAGES C CXX)

option(MIDORI_TESTS "Build the tests (needs cmocka)" OFF)
option(MIDORI_WERROR "Treat warnings as errors" $ENV{MIDORI_WERROR})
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

# `kind` is library, path or program. In a cross build too, headers and programs are the system's.
macro(require kind variable name)
  cmake_language(CALL find_${kind} ${variable} ${name} PATHS /usr/include NO_CMAKE_FIND_ROOT_PATH)
  if(NOT ${variable})
    message(FATAL_ERROR "${name} not found. On Debian or Ubuntu, run: make deps")
  endif()
endmacro()

# The header-only libraries.
set(headers stb/stb_image.h toml++/toml.h rapidxml/rapidxml.hpp nlohmann/json.hpp tiny_gltf.h
            tinyexr.h flatbuffers/flatbuffers.h utf8cpp/utf8.h fast_float/fast_float.h)
foreach(header IN LISTS headers)
  string(MAKE_C_IDENTIFIER "FOLDER_OF_${header}" folder)
  require(path ${folder} ${header})
  list(APPEND header_folders ${folder})
endforeach()
require(program FLATC flatc)

# For a cross build. Only those headers are exposed, since the system's own would replace the compiler's.
function(expose_headers target)
  set(links ${CMAKE_BINARY_DIR}/headers)
  file(MAKE_DIRECTORY ${links})
  foreach(header folder IN ZIP_LISTS headers header_folders)
    string(REGEX REPLACE "/.*" "" top ${header})
    file(CREATE_LINK ${${folder}}/${top} ${links}/${top} SYMBOLIC)
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${links})
endfunction()

# Embeds what the patterns match under `root`, in their order. See cmake/embed_files.cmake for `row`.
function(embed output root row)
  set(root ${PROJECT_SOURCE_DIR}/${root})
  foreach(pattern IN LISTS ARGN)
    file(GLOB_RECURSE matches RELATIVE ${root} CONFIGURE_DEPENDS ${root}/${pattern})
    list(APPEND files ${matches})
  endforeach()
  list(FILTER files EXCLUDE REGEX "__pycache__|/\\.")
  list(TRANSFORM files PREPEND ${root}/ OUTPUT_VARIABLE paths)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DROOT=${root} -DOUTPUT=${output} "-DROW=${row}" "-DFILES=${files}" -P
            ${PROJECT_SOURCE_DIR}/cmake/embed_files.cmake
    DEPENDS ${paths} cmake/embed_files.cmake
    VERBATIM)
endfunction()

set(preset_rows ${CMAKE_BINARY_DIR}/generated/presets.inc)
embed(${preset_rows} presets
      [["@name@", "@folder@", @bytes@, @size@, @text_name@, @text_scientific@, @text_biome@, @list_tags@]]
      species/*.toml lsystem/*.txt ivy/*.toml nature/*.toml)

set(messages ${CMAKE_BINARY_DIR}/generated/tree_compute_generated.h)
add_custom_command(
  OUTPUT ${messages}
  COMMAND ${FLATC} --cpp -o generated ${PROJECT_SOURCE_DIR}/schemas/tree_compute.fbs
  DEPENDS schemas/tree_compute.fbs)

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/adapters/native/")
add_library(midori_objects OBJECT ${library_sources} ${preset_rows} ${messages})
target_include_directories(midori_objects PRIVATE include src ${CMAKE_BINARY_DIR}/generated)
# These two only handle JSON, and take far longer to compile when optimised for speed.
set_source_files_properties(src/adapters/mesh/gltf_library.cpp src/adapters/mesh/gltf_open.cpp
                            src/adapters/mesh/glb_inspect.cpp
                            PROPERTIES COMPILE_OPTIONS -Os)

# stb_image and tinyexr overflow signed numbers, at least in a damaged file. -fwrapv defines that.
set_source_files_properties(src/adapters/image/bitmap_stb.c PROPERTIES COMPILE_OPTIONS -fwrapv)
set_source_files_properties(src/adapters/image/bitmap_exr.cpp PROPERTIES COMPILE_OPTIONS "-Os;-fwrapv"
                            INCLUDE_DIRECTORIES ${PROJECT_SOURCE_DIR}/src/adapters/image/for_tinyexr)

file(GLOB_RECURSE cli_sources CONFIGURE_DEPENDS cli/*.c)
set(importer_rows ${CMAKE_BINARY_DIR}/generated/importers.inc)
embed(${importer_rows} integrations [["@file@", (const uint8_t *)@bytes@, @size@]] handoff/* unity/* unreal/*)
add_library(cli_objects OBJECT ${cli_sources} ${importer_rows})
target_include_directories(cli_objects PRIVATE include cli src ${CMAKE_BINARY_DIR}/generated) # src for its helpers
add_executable(midori_cli $<TARGET_OBJECTS:cli_objects>)

file(GLOB bridge_sources CONFIGURE_DEPENDS web/bridge/*.c web/bridge/*.cpp)
if(EMSCRIPTEN)
  include(cmake/web.cmake)
elseif(WIN32)
  include(windows/build.cmake)
else()
  include(cmake/native.cmake)
endif()
