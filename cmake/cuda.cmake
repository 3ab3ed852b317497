# Sets NETFRAY_HAS_CUDA and, where it is true, enables the language.
set(NETFRAY_HAS_CUDA FALSE)
if(NOT NETFRAY_CUDA)
  return()
endif()

if(NETFRAY_LOCAL_GPUS AND NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  execute_process(COMMAND nvidia-smi --query-gpu=compute_cap --format=csv,noheader
    OUTPUT_VARIABLE cards ERROR_QUIET)
  string(REGEX MATCHALL "[0-9]+\\.[0-9]\n" cards "${cards}")
  list(TRANSFORM cards REPLACE "[.\n]" "")
  list(FILTER cards EXCLUDE REGEX "^([1-6].|7[0-4])$")
  list(REMOVE_DUPLICATES cards)
  if(NOT cards)
    message(STATUS "No card of compute capability 7.5 or later: building for the CPU only. "
      "-DNETFRAY_LOCAL_GPUS=OFF builds for the cards of other machines.")
    return()
  endif()
endif()

include(CheckLanguage)
check_language(CUDA)
if(NOT CMAKE_CUDA_COMPILER)
  set(why_not "No nvcc on PATH, or none that accepts this C++ compiler and C library")
else()
  # CMake learns the version only as it enables the language, which fails if nvcc is too old for
  # the architectures.
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --version OUTPUT_VARIABLE nvcc_banner)
  string(REGEX MATCH "release ([0-9.]+)" nvcc_banner "${nvcc_banner}")
  set(nvcc_version "${CMAKE_MATCH_1}")
  if(nvcc_version VERSION_LESS 12.4)
    set(why_not "nvcc ${nvcc_version} is older than 12.4")
  else()
    set(NETFRAY_HAS_CUDA TRUE)
  endif()
endif()
if(NOT NETFRAY_HAS_CUDA)
  unset(CMAKE_CUDA_COMPILER CACHE) # so that a toolkit installed later is found
  message(STATUS "${why_not}: building for the CPU only. README.md says which CUDA to get.")
  return()
endif()

# Machine code serves one major version. Other cards compile PTX: 11.0 that of 9.0, and those still
# to come the newest.
function(every_architecture result)
  set(architectures 75-real 80-real 90)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
    list(APPEND architectures 87-real) # a Jetson takes no other card's machine code
  endif()
  if(nvcc_version VERSION_GREATER_EQUAL 12.8)
    list(APPEND architectures 100-real 120)
  endif()
  set(${result} ${architectures} PARENT_SCOPE)
endfunction()

# Gives none if a card is newer than nvcc. CMake's "native" would fail there, and on an old card.
function(local_architectures result)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE known)
  set(architectures "")
  foreach(card IN LISTS cards)
    if(NOT known MATCHES "sm_${card}\n")
      return()
    endif()
    list(APPEND architectures ${card}-real)
  endforeach()
  set(${result} ${architectures} PARENT_SCOPE)
endfunction()

if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  if(NETFRAY_LOCAL_GPUS)
    local_architectures(CMAKE_CUDA_ARCHITECTURES)
  endif()
  if(NOT CMAKE_CUDA_ARCHITECTURES)
    every_architecture(CMAKE_CUDA_ARCHITECTURES)
  endif()
endif()
enable_language(CUDA)
message(STATUS "CUDA architectures: ${CMAKE_CUDA_ARCHITECTURES}")

# On a card of 9.0 or later, CUB 3.3 may start a kernel before the last one ends, though PTX older
# than 9.0 lacks the wait that makes it safe: https://github.com/NVIDIA/cccl/issues/9134.
add_compile_definitions($<$<COMPILE_LANGUAGE:CUDA>:CCCL_DISABLE_PDL>)

# CMake learned nvcc's flag for C++20 in 3.25.2.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
