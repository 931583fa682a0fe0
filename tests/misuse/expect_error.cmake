# Runs COMPILE and demands exactly one error, which contains SENTENCE.
execute_process(COMMAND ${COMPILE} ERROR_VARIABLE output)
string(REPLACE ";" "," output "${output}")
string(REGEX MATCHALL "error: [^\n]*" errors "${output}")
list(LENGTH errors count)
if(NOT count EQUAL 1 OR NOT errors MATCHES "${SENTENCE}")
    message(FATAL_ERROR "Expected the one error \"${SENTENCE}\", but got:\n${output}")
endif()
