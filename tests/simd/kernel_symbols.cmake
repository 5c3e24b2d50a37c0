# Fails if a kernel object defines a weak symbol outside its target's namespace. The linker could
# then give every caller the copy that needs AVX-512.
execute_process(COMMAND ${NM} --defined-only --demangle ${OBJECTS}
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
if(NOT symbols MATCHES "${TARGET}::k(Spectral|Mont52|Curve[A-Za-z]+)Kernels")
  message(FATAL_ERROR "no kernels in ${OBJECTS}")
endif()
string(REGEX MATCHALL " [WT] [^\n]*" functions "${symbols}")
list(FILTER functions EXCLUDE REGEX "pmns::detail::${TARGET}::|__clang_call_terminate")
if(functions)
  message(FATAL_ERROR "shared between targets: ${functions}")
endif()
