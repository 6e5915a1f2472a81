cmake_minimum_required(VERSION 3.22)
project(wold VERSION 0.1.0 LANGUAGES C)

option(WOLD_TESTS "Build the tests, examples and benchmarks" OFF)
option(WOLD_WERROR "Treat warnings as errors" OFF)
set(WOLD_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# A fused multiply-add rounds once where two operations round twice, so the same project would
# give other bytes on another CPU.
add_compile_options(-ffp-contract=off -fno-math-errno -fno-trapping-math)
add_compile_options(-Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes)
# Tables of options and fields leave their unused trailing members zero.
add_compile_options(-Wno-missing-field-initializers)
if(WOLD_WERROR)
  add_compile_options(-Werror)
endif()
if(WOLD_SANITIZE)
  add_compile_options(-fsanitize=${WOLD_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${WOLD_SANITIZE})
endif()

include(GNUInstallDirs)
include(cmake/Library.cmake)
include(cmake/Command.cmake)
include(cmake/Gdal.cmake OPTIONAL)
include(cmake/Viewer.cmake OPTIONAL)
if(WOLD_TESTS)
  enable_testing()
  include(cmake/Tests.cmake)
endif()
