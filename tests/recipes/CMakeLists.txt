# The program after the three recipes of docs/extending.md. Each adds its line to a copy of a
# list, and the linker takes the copy in place of the library's.
set(sources neighbour_degree.cpp fragments.cpp ${PROJECT_SOURCE_DIR}/src/cli/ranks.cpp)
set(lists "")
function(add_to_list file before line)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${file})
  file(READ ${PROJECT_SOURCE_DIR}/${file} text)
  string(REPLACE "${before}" "${line}\n${before}" text "${text}")
  set(lists "${lists}${text}" PARENT_SCOPE)
endfunction()

add_to_list(src/scores/catalogue.cpp "NETFRAY_DECLARED(Score, degree_score),"
  "NETFRAY_DECLARED(Score, neighbour_degree_score),")
add_to_list(src/analyses/catalogue.cpp "NETFRAY_DECLARED(AnalysisKind, attack_analysis),"
  "NETFRAY_DECLARED(AnalysisKind, fragments_analysis),")
add_to_list(src/measures/metrics.cpp [[{"mean_degree",]]
  [[{"density", "the share of all pairs that are linked", Basis::size,
 [](Seen seen) { return ratio(2.0 * seen.counts.edges, ordered_pairs(seen.counts.nodes)); }},]])
file(CONFIGURE OUTPUT lists.cpp CONTENT "${lists}" @ONLY)

add_executable(with_recipes ${sources} ${CMAKE_CURRENT_BINARY_DIR}/lists.cpp)
target_link_libraries(with_recipes PRIVATE commands netfray netfray_internal)
target_link_options(with_recipes PRIVATE LINKER:--allow-multiple-definition)
target_compile_options(with_recipes PRIVATE -O0)
