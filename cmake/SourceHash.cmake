# Run as a script. Writes a hash of the library's sources, so that a re-bake never keeps what other
# code made, without anyone having to remember a version number.
file(GLOB_RECURSE files RELATIVE ${SOURCE} ${SOURCE}/src/*.[ch] ${SOURCE}/include/*.h)
set(hashes "${LIBRARIES}")
foreach(name ${files})
  file(SHA1 ${SOURCE}/${name} hash)
  string(APPEND hashes " ${name}:${hash}")
endforeach()
string(SHA1 hash "${hashes}")
file(WRITE ${OUTPUT} "#define WOLD_SOURCE_HASH \"${hash}\"\n")
