# The third-party code that is compiled in, and the code generated from proto/.

if(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
    set(cache_home "$ENV{XDG_CACHE_HOME}")
else()
    set(cache_home "$ENV{HOME}/.cache")
endif()
set(P2O_CACHE "${cache_home}/p2o-wasm" CACHE PATH "Where downloaded sources are kept")

# Unpacks a release pinned in sources.json, and sets `result` to its folder.
function(unpack_source name result)
    file(READ "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/sources.json" sources)
    foreach(key version url sha256)
        string(JSON ${key} GET "${sources}" ${name} ${key})
    endforeach()
    set(archive "${P2O_CACHE}/${name}-${version}.tar.gz")
    set(folder "${PROJECT_BINARY_DIR}/third_party/${name}-${version}")
    if(NOT EXISTS "${folder}")
        # Only checks the hash when the archive is already there.
        file(DOWNLOAD "${url}" "${archive}" EXPECTED_HASH SHA256=${sha256} TLS_VERIFY ON)
        file(ARCHIVE_EXTRACT INPUT "${archive}" DESTINATION "${PROJECT_BINARY_DIR}/third_party")
    endif()
    set(${result} "${folder}" PARENT_SCOPE)
endfunction()

unpack_source(protobuf-c protobuf_c_folder)
unpack_source(jsmn jsmn_folder)

find_program(PROTOC NAMES protoc-c protoc REQUIRED)
set(generated "${PROJECT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${generated}")
file(GLOB schemas CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/proto/*.proto")
set(message_sources "")
foreach(schema IN LISTS schemas)
    get_filename_component(name "${schema}" NAME_WE)
    add_custom_command(
        OUTPUT "${generated}/${name}.pb-c.c" "${generated}/${name}.pb-c.h"
        COMMAND "${PROTOC}" "--proto_path=${PROJECT_SOURCE_DIR}/proto" "--c_out=${generated}"
                "${schema}"
        DEPENDS "${schema}"
        VERBATIM)
    list(APPEND message_sources "${generated}/${name}.pb-c.c")
endforeach()
add_custom_target(p2o_messages DEPENDS ${message_sources})

add_library(p2o_dependencies STATIC
    "${protobuf_c_folder}/protobuf-c/protobuf-c.c" ${message_sources})
add_dependencies(p2o_dependencies p2o_messages)
target_include_directories(p2o_dependencies SYSTEM PUBLIC
    "${protobuf_c_folder}" "${jsmn_folder}" "${generated}")
# Their assertions would bring abort() and stdio into a core that has neither.
target_compile_definitions(p2o_dependencies PRIVATE NDEBUG)
if(P2O_TESTS OR P2O_FUZZ)
    # Harmlessly, protobuf-c shifts an overlong tag into the sign bit, and offsets NULL by 0 bytes
    # or copies 0 bytes to it.
    target_compile_options(p2o_dependencies PRIVATE
        -fno-sanitize=shift-base,pointer-overflow,nonnull-attribute)
endif()
