# Each folder is one test program. Where it has cases in the suite "backend", they run again on the
# GPU as <folder>.gpu, which is reported as skipped if there is none. The suite "gpu" runs only
# there, and the suite "simulator" only on a simulated device.
set(NETFRAY_SHARED "${PROJECT_SOURCE_DIR}/../shared" CACHE PATH "Reference data, if at hand")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC netfray netfray_internal)
target_compile_definitions(test_support PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS ${has_cuda})
target_compile_options(test_support PUBLIC $<$<CONFIG:Release>:-O1>) # tests take longer to compile than to run

function(add_suite name program)
  add_test(NAME ${name} COMMAND ${program} ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77
    FAIL_REGULAR_EXPRESSION "test cases: +0 "
    ENVIRONMENT "NETFRAY_SHARED=${NETFRAY_SHARED};NETFRAY_SOURCE=${PROJECT_SOURCE_DIR}")
endfunction()

file(GLOB test_sources CONFIGURE_DEPENDS */*_test.cpp)
list(TRANSFORM test_sources REPLACE ".*/([^/]+)/[^/]+$" "\\1" OUTPUT_VARIABLE areas)
list(REMOVE_DUPLICATES areas)
add_custom_target(library_tests)
foreach(area IN LISTS areas)
  file(GLOB sources CONFIGURE_DEPENDS ${area}/*.cpp)
  folder_units(units ${sources})
  add_executable(test_${area} ${units})
  target_link_libraries(test_${area} PRIVATE test_support)
  if(NOT area MATCHES "^gpu_")
    add_dependencies(library_tests test_${area})
    add_suite(${area} test_${area} --test-suite-exclude=shared*,gpu,simulator)
  endif()
  set(suites "")
  foreach(source IN LISTS sources)
    file(STRINGS ${source} lines REGEX "TEST_SUITE")
    string(APPEND suites "${lines}")
  endforeach()
  if(suites MATCHES "\"(backend|gpu)\"")
    add_suite(${area}.gpu test_${area} --gpu --test-suite=backend,gpu)
  endif()
  if(suites MATCHES "\"simulator\"")
    add_suite(${area}.simulator test_${area} --gpu --simulated --test-suite=simulator)
  endif()
  if(suites MATCHES "\"shared")
    add_suite(${area}.shared test_${area} --shared --test-suite=shared*)
  endif()
  if(suites MATCHES "\"shared backend\"")
    add_suite(${area}.shared.gpu test_${area} --shared --gpu "--test-suite=shared backend")
  endif()
endforeach()

if(NETFRAY_HAS_CUDA)
  add_library(faults MODULE faults/faults.cpp)
  target_include_directories(faults SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  target_link_libraries(faults PRIVATE netfray_internal ${CMAKE_DL_LIBS})
endif()

add_subdirectory(fuzz)
add_subdirectory(recipes)
