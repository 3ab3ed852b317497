cmake_minimum_required(VERSION 3.22)
project(netfray VERSION 0.1.0 LANGUAGES CXX)

option(NETFRAY_CUDA "Build the GPU back end where nvcc is found" ON)
option(NETFRAY_LOCAL_GPUS "Build only for this machine's cards, or with none for its CPU, which is quicker" OFF)
option(NETFRAY_MPI "Let the program run under mpirun and srun, where MPI is found" ON)
option(NETFRAY_PYTHON "Build the Python module; pip turns this on" OFF)
option(NETFRAY_TESTS "Build the tests" OFF)
option(NETFRAY_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)

include(cmake/cuda.cmake)
include(cmake/dependencies.cmake)
include(cmake/units.cmake)

# What every target of the project compiles with. Fused multiply-adds are off because they would
# make the last bit of a result depend on the processor.
add_library(netfray_internal INTERFACE)
target_include_directories(netfray_internal INTERFACE src . ${generated})
target_link_libraries(netfray_internal INTERFACE fmt::fmt-header-only)
target_compile_definitions(netfray_internal INTERFACE ZLIB_CONST)
target_compile_options(netfray_internal INTERFACE
  "$<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off;-Wall;-Wextra;-Wshadow>"
  "$<$<COMPILE_LANGUAGE:CUDA>:--fmad=false;--expt-relaxed-constexpr;--extended-lambda>"
  "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-ffp-contract=off,-Wall,-Wextra>")
# GCC warns falsely of the variants that it moves and the strings that it joins, and takes a unit's
# files for headers.
target_compile_options(netfray_internal INTERFACE
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-maybe-uninitialized;-Wno-restrict;-Wno-subobject-linkage>")
if(NETFRAY_WERROR)
  target_compile_options(netfray_internal INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-Werror>" "$<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>")
endif()

file(GLOB_RECURSE library_sources CONFIGURE_DEPENDS src/*.cpp)
list(FILTER library_sources EXCLUDE REGEX "/src/cli/[^/]*$")
if(NETFRAY_HAS_CUDA)
  file(GLOB_RECURSE kernel_sources CONFIGURE_DEPENDS kernels/*.cu)
endif()
folder_units(library_sources ${library_sources} ${kernel_sources})
add_library(netfray STATIC ${library_sources})
target_compile_features(netfray PUBLIC cxx_std_20)
target_include_directories(netfray PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_libraries(netfray PRIVATE $<BUILD_INTERFACE:netfray_internal> ${netfray_libraries})

file(GLOB program_sources CONFIGURE_DEPENDS src/cli/*.cpp)
list(FILTER program_sources EXCLUDE REGEX "/ranks\\.cpp$") # the one file that differs without MPI
folder_units(program_sources ${program_sources})
add_library(commands OBJECT ${program_sources}) # these need not wait for the library
target_include_directories(commands PRIVATE include)
target_link_libraries(commands PRIVATE netfray_internal)
add_executable(netfray_program src/cli/ranks.cpp)
set_target_properties(netfray_program PROPERTIES OUTPUT_NAME netfray)
target_link_libraries(netfray_program PRIVATE commands netfray netfray_internal)
if(NETFRAY_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI COMPONENTS CXX QUIET)
endif()
if(NETFRAY_MPI AND MPI_CXX_FOUND)
  target_link_libraries(netfray_program PRIVATE MPI::MPI_CXX)
  target_compile_definitions(netfray_program PRIVATE NETFRAY_HAS_MPI)
endif()

# Sets a property of the sources in some folders.
function(set_in_folders folders)
  set(sources ${library_sources} ${program_sources})
  list(FILTER sources INCLUDE REGEX "/(${folders})[/_.][^/]*$")
  set_source_files_properties(${sources} PROPERTIES ${ARGN})
endfunction()

set(has_cuda NETFRAY_HAS_CUDA=$<BOOL:${NETFRAY_HAS_CUDA}>)
set_in_folders("src.backend|src.backend.paths|kernels|kernels/[a-z0-9]+" COMPILE_DEFINITIONS ${has_cuda})
set_in_folders("src.core" COMPILE_DEFINITIONS NETFRAY_VERSION="${PROJECT_VERSION}")
# Code outside the hot loops would take minutes longer to compile at -O3, and run no faster.
set_in_folders("src.(analyses|api|bench|cli|experiment|measures|report|results)"
  COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
target_compile_options(netfray PRIVATE "$<$<AND:$<CONFIG:Release>,$<COMPILE_LANGUAGE:CUDA>>:-Xcompiler=-O1>")
if(NOT NETFRAY_TESTS) # the linter cannot read GCC's precompiled headers
  foreach(header algorithm filesystem functional mutex ranges set fmt/ranges.h nlohmann/json.hpp)
    target_precompile_headers(netfray PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:<${header}$<ANGLE-R>>")
  endforeach()
endif()

include(cmake/install.cmake)
if(NETFRAY_PYTHON)
  include(cmake/python.cmake)
endif()
if(NETFRAY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
