# libp2o is a shared library because that hides every name but p2o_*: a caller may have an `add`
# or a `fail` of its own.
add_library(p2o SHARED)
target_link_libraries(p2o PRIVATE p2o_core)
configure_file(src/p2o.h include/p2o.h COPYONLY)
target_include_directories(p2o INTERFACE "${PROJECT_BINARY_DIR}/include")

include(GNUInstallDirs)
install(TARGETS p2o)
install(FILES src/p2o.h TYPE INCLUDE)

# Makes a program of each file that matches `pattern`, and sets `programs` to their names.
function(add_programs pattern library)
    file(GLOB sources CONFIGURE_DEPENDS "${pattern}")
    set(names "")
    foreach(source IN LISTS sources)
        get_filename_component(name "${source}" NAME_WE)
        add_executable(${name} "${source}")
        target_link_libraries(${name} PRIVATE ${library})
        list(APPEND names ${name})
    endforeach()
    set(programs "${names}" PARENT_SCOPE)
endfunction()

add_programs(examples/*.c p2o)

if(P2O_TESTS)
    enable_testing()
    add_programs(tests/unit/*_test.c p2o_core)
    foreach(name IN LISTS programs)
        add_test(NAME ${name} COMMAND ${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    endforeach()
    add_test(NAME example
             COMMAND convert examples/model/shapes.json examples/model/shapes.pdiparams
                     "${PROJECT_BINARY_DIR}/example.onnx"
             WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}")
    set_tests_properties(example PROPERTIES PASS_REGULAR_EXPRESSION "\"diagnostics\":\\[\\],\"opset\":17")
    add_test(NAME public_symbols
             COMMAND "${CMAKE_COMMAND}" "-DNM=${CMAKE_NM}" "-DLIBRARY=$<TARGET_FILE:p2o>"
                     -P "${PROJECT_SOURCE_DIR}/tests/unit/public_symbols.cmake")
endif()

if(P2O_FUZZ)
    add_programs(tests/fuzz/*_fuzzer.c p2o_core)
    foreach(name IN LISTS programs)
        target_link_options(${name} PRIVATE -fsanitize=fuzzer)
    endforeach()
endif()
