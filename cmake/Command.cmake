# The wold command. Each app/commands/NAME.c defines NAME_command, and is listed from here.
pkg_check_modules(HTTP REQUIRED IMPORTED_TARGET libmicrohttpd)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS app/*.c)
file(GLOB commands CONFIGURE_DEPENDS app/commands/*.c)
list(TRANSFORM commands REPLACE ".*/(.*)\\.c$" "COMMAND(\\1)")
list(JOIN commands "\n" commands)
file(CONFIGURE OUTPUT generated/commands.inc CONTENT "${commands}\n")

add_executable(wold ${sources})
target_include_directories(wold PRIVATE app ${PROJECT_BINARY_DIR}/generated)
target_link_libraries(wold PRIVATE wold_static PkgConfig::JANSSON PkgConfig::HTTP Threads::Threads m)
