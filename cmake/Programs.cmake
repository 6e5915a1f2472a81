# One program for each examples/NAME.c and bench/NAME.c. They see the public headers alone.
function(add_programs folder)
  file(GLOB programs CONFIGURE_DEPENDS ${folder}/*.c)
  foreach(source ${programs})
    get_filename_component(name ${source} NAME_WE)
    add_executable(${folder}_${name} ${source})
    target_link_libraries(${folder}_${name} PRIVATE wold_shared m)
    set_target_properties(${folder}_${name} PROPERTIES
      OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${folder})
  endforeach()
endfunction()

if(WOLD_EXAMPLES)
  add_programs(examples)
endif()
if(WOLD_BENCHMARKS)
  add_programs(bench)
endif()
