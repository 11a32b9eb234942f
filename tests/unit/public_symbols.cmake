# Fails if the shared library defines a function or table that could collide with a caller's.
execute_process(COMMAND "${NM}" -g "${LIBRARY}" OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL " [BDRT] [^\n]+" symbols "${listing}")
if(NOT symbols MATCHES "p2o_convert")
    message(FATAL_ERROR "p2o_convert is not exported")
endif()
# Names that start with two underscores belong to the compiler and the sanitizers.
list(FILTER symbols EXCLUDE REGEX " (_?p2o_|__|_(init|fini|end|edata)$)")
if(symbols)
    message(FATAL_ERROR "Internal names are exported: ${symbols}")
endif()
