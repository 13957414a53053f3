# Installs programs and libraries that need nothing of the build environment. The components:
#   server  isoclass-server, and its libraries in lib/isoclass
#   client  the CLI and the CMake package, with theirs
#   image   the C library too, for a container that holds nothing else

# Libraries are then told apart by their normalised paths.
install(CODE "cmake_policy(SET CMP0207 NEW)" ALL_COMPONENTS)

set(bundle lib/isoclass)
set(system_folders "^/(usr/)?lib(64)?/")
set(rpath "$ORIGIN/../${bundle}")

function(install_program target component)
  set_target_properties(${target} PROPERTIES INSTALL_RPATH ${rpath} BUILD_WITH_INSTALL_RPATH ON)
  install(TARGETS ${target} RUNTIME_DEPENDENCY_SET ${component}_needs COMPONENT ${component})
  # The environment's compiler adds its own folder to the path.
  install(CODE
    "file(RPATH_SET FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/bin/${target}\" NEW_RPATH [[${rpath}]])"
    COMPONENT ${component})
  install(RUNTIME_DEPENDENCY_SET ${component}_needs
    DESTINATION ${bundle} COMPONENT ${component}
    POST_EXCLUDE_REGEXES ${system_folders})
endfunction()

install_program(isoclass-server server)
install_program(isoclass client)
install(FILES LICENSE DESTINATION share/doc/isoclass COMPONENT server)

install(TARGETS isoclass_client isoclass_codec isoclass_messages isoclass_core
  ARCHIVE DESTINATION ${bundle} COMPONENT client)
# Our headers include those of Abseil, gRPC and protobuf, which must be the very ones that the
# bundled libraries were built from.
set(headers ${CMAKE_PREFIX_PATH}/include)
install(
  DIRECTORY core proto ${PROJECT_BINARY_DIR}/proto/generated/
            ${headers}/absl ${headers}/google ${headers}/grpc ${headers}/grpcpp
  DESTINATION include/isoclass COMPONENT client
  FILES_MATCHING REGEX "\\.(h|inc|proto)$" PATTERN cloud EXCLUDE)
install(FILES ${headers}/utf8_validity.h ${headers}/utf8_range.h
  DESTINATION include/isoclass COMPONENT client)
install(DIRECTORY client/cpp DESTINATION include/isoclass/client COMPONENT client
  FILES_MATCHING PATTERN *.h)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(isoclass-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/isoclass-config.cmake ${PROJECT_BINARY_DIR}/isoclass-config-version.cmake
  DESTINATION lib/cmake/isoclass COMPONENT client)

# ldd names each library by the path that the loader looks for, the loader's own included.
install(CODE "set(system_folders \"${system_folders}\")" COMPONENT image)
install(CODE [[
  execute_process(COMMAND ldd ${CMAKE_INSTALL_PREFIX}/bin/isoclass-server
    OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCHALL "/[^ ]+" libraries "${listing}")
  list(FILTER libraries INCLUDE REGEX ${system_folders})
  foreach(library IN LISTS libraries)
    cmake_path(GET library PARENT_PATH folder)
    file(MAKE_DIRECTORY ${CMAKE_INSTALL_PREFIX}${folder})
    file(COPY_FILE ${library} ${CMAKE_INSTALL_PREFIX}${library})
  endforeach()
]] COMPONENT image)
