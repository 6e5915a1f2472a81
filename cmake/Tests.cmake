# One program for each tests/AREA/test_NAME.c.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB support CONFIGURE_DEPENDS tests/support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC tests)
target_compile_definitions(test_support PRIVATE PROJECT_FOLDER="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC wold_static wold_internal PkgConfig::CMOCKA)

file(GLOB tests CONFIGURE_DEPENDS tests/*/test_*.c)
foreach(source ${tests})
  string(REGEX REPLACE ".*/([^/]+)/test_(.+)\\.c$" "\\1_\\2" name ${source})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY tests)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 300)
endforeach()
