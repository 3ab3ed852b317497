# Each source here is one libFuzzer program, which scripts/fuzz builds. Other builds only compile
# them, so that they keep up with the library.
file(GLOB fuzz_sources CONFIGURE_DEPENDS *.cpp)
if(NOT NETFRAY_FUZZ)
  add_library(fuzz_objects OBJECT ${fuzz_sources})
  target_link_libraries(fuzz_objects PRIVATE netfray netfray_internal)
  target_compile_options(fuzz_objects PRIVATE -O0)
  return()
endif()

foreach(source IN LISTS fuzz_sources)
  cmake_path(GET source STEM name)
  add_executable(fuzz_${name} ${source})
  target_link_libraries(fuzz_${name} PRIVATE netfray netfray_internal -fsanitize=fuzzer)
endforeach()
