# p2o.wasm: a standalone module with no generated JavaScript. wasm/core/exports.c marks what
# it exports and imports.

add_executable(p2o wasm/core/exports.c wasm/core/memory.c)
set_source_files_properties(wasm/core/memory.c PROPERTIES
    COMPILE_OPTIONS "-O2;-mbulk-memory;-fno-builtin;-fno-vectorize;-fno-unroll-loops")
# Every operator passes through these many times, and a call costs more than their small functions.
set_source_files_properties(src/base/arena.c src/base/context.c src/base/map.c src/paddle/read/json.c
    PROPERTIES COMPILE_OPTIONS "-O2;-finline-functions;-fno-unroll-loops;-fno-vectorize")
set_target_properties(p2o PROPERTIES SUFFIX .wasm)
# scripts/lib/options.js writes the table of options there.
target_include_directories(p2o PRIVATE build/generated)
target_link_libraries(p2o PRIVATE p2o_core)

math(EXPR stack_size "4 * 1024 * 1024")
if(EMSCRIPTEN_VERSION VERSION_LESS 3.1.27)
    set(stack_setting TOTAL_STACK)
else()
    set(stack_setting STACK_SIZE)
endif()

target_link_options(p2o PRIVATE
    --no-entry -msimd128 -sSTANDALONE_WASM -sSUPPORT_LONGJMP=wasm
    -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=8MB -Wl,--wrap=emscripten_resize_heap
    # The module's own imports come from its loader, not from an Emscripten library.
    -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0
    # With the stack below the data, an overflow leaves memory and traps instead of corrupting it.
    -s${stack_setting}=${stack_size} -Wl,--stack-first
    # V8 compiles a function when it is first called, with all that was inlined into it.
    -sBINARYEN_EXTRA_PASSES=--one-caller-inline-max-function-size=20
    $<$<VERSION_LESS:${EMSCRIPTEN_VERSION},4>:-sWASM_BIGINT>
    $<$<CONFIG:Debug>:--profiling-funcs>)
