# The compiled parts of a wheel: the module netfray._engine, and the program without MPI.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(_engine NB_SUPPRESS_WARNINGS NOMINSIZE python/engine.cpp)
target_link_libraries(_engine PRIVATE netfray netfray_internal)
# Keeps the static libraries, among them the CUDA runtime, apart from those of other packages.
target_link_options(_engine PRIVATE LINKER:--exclude-libs,ALL)
# Neither does work that counts, and both compile sooner.
target_compile_options(_engine PRIVATE -O1)
target_compile_options(nanobind-static PRIVATE -O1)

# Only ranks.cpp knows of MPI, so the rest is not compiled again.
add_executable(wheel_program src/cli/ranks.cpp)
target_link_libraries(wheel_program PRIVATE commands netfray netfray_internal)

set_target_properties(wheel_program PROPERTIES OUTPUT_NAME netfray)
set_target_properties(_engine wheel_program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON
  LIBRARY_OUTPUT_DIRECTORY python RUNTIME_OUTPUT_DIRECTORY python)

if(SKBUILD)
  set(in_wheel COMPONENT wheel EXCLUDE_FROM_ALL)
  install(TARGETS _engine DESTINATION netfray ${in_wheel})
  install(FILES ${netfray_notices} DESTINATION netfray/notices ${in_wheel})
  install(DIRECTORY configs DESTINATION netfray ${in_wheel} ${without_data})
  install(TARGETS wheel_program DESTINATION ${SKBUILD_SCRIPTS_DIR} ${in_wheel})
  install(DIRECTORY configs DESTINATION ${SKBUILD_DATA_DIR}/share/netfray ${in_wheel} ${without_data})
endif()
