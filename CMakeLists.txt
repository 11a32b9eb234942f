cmake_minimum_required(VERSION 3.19)

file(READ "${CMAKE_CURRENT_SOURCE_DIR}/package.json" package)
string(JSON version GET "${package}" version)
project(p2o LANGUAGES C)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS package.json)

option(P2O_WERROR "Treat warnings as errors" OFF)
option(P2O_TESTS "Build the unit tests and examples, with ASan and UBSan throughout" OFF)
option(P2O_FUZZ "Build the libFuzzer targets, with ASan and UBSan throughout (needs clang)" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A fused multiply-add would make folded constants differ from one machine to the next.
add_compile_options(-ffp-contract=off)

if(EMSCRIPTEN)
    set(CMAKE_C_FLAGS_DEBUG -O1)
    set(CMAKE_C_FLAGS_MINSIZEREL "-Oz -DNDEBUG")
    add_compile_options(-msimd128 -sSUPPORT_LONGJMP=wasm)
else()
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
    if(P2O_TESTS OR P2O_FUZZ)
        add_compile_options(-O1 -g -fno-omit-frame-pointer -fsanitize=address,undefined
                            -fno-sanitize-recover=all)
        add_link_options(-fsanitize=address,undefined)
    endif()
    if(P2O_FUZZ)
        add_compile_options(-fsanitize=fuzzer-no-link)
    endif()
endif()

include(cmake/dependencies.cmake)

# Tables rely on omitted fields being zero.
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wno-missing-field-initializers
                    -Werror=implicit-function-declaration $<$<BOOL:${P2O_WERROR}>:-Werror>)

file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS src/*.c)
add_library(p2o_core OBJECT ${core_sources})
target_include_directories(p2o_core PUBLIC src)
target_compile_definitions(p2o_core PUBLIC "P2O_VERSION=\"${version}\"")
target_link_libraries(p2o_core PUBLIC p2o_dependencies m)

# Whole weights pass through these loops, which only vectorise when built for speed.
set_source_files_properties(src/ir/fold/bulk.c PROPERTIES COMPILE_OPTIONS -O3)

if(EMSCRIPTEN)
    include(cmake/wasm.cmake)
else()
    include(cmake/native.cmake)
endif()
