# Finds a parallel HDF5 that was built on this MPI, and leaves LADING_HDF5 ON or OFF.
# CMake's own FindHDF5 takes whichever h5pcc is first on the PATH, and Debian has one for each MPI.

set(is_open_mpi OFF)
set(flavor mpich)
if(LADING_MPI_NAME MATCHES "Open MPI")
  set(is_open_mpi ON)
  set(flavor openmpi)
endif()

# A distribution's HDF5 suits only its own MPI, so the search does not leave the prefix that the MPI is in.
set(prefixes ${HDF5_ROOT} $ENV{HDF5_ROOT})
if(NOT prefixes)
  get_filename_component(mpi_prefix "${LADING_MPICC}/../.." ABSOLUTE)
  string(REPLACE ":" ";" prefixes "$ENV{CMAKE_PREFIX_PATH}")
  list(APPEND prefixes ${CMAKE_PREFIX_PATH} ${mpi_prefix})
endif()
find_path(LADING_HDF5_INCLUDE_DIR H5pubconf.h PATHS ${prefixes} PATH_SUFFIXES include/hdf5/${flavor} include NO_DEFAULT_PATH)
find_library(LADING_HDF5_LIBRARY NAMES hdf5_${flavor} hdf5 NAMES_PER_DIR PATHS ${prefixes}
  PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE} lib64 lib NO_DEFAULT_PATH)

set(fault "")
if(NOT LADING_HDF5_INCLUDE_DIR OR NOT LADING_HDF5_LIBRARY)
  set(fault "No HDF5 was found in ${prefixes}.")
else()
  file(STRINGS ${LADING_HDF5_INCLUDE_DIR}/H5pubconf.h parallel REGEX "^#define H5_HAVE_PARALLEL ")
  # Open MPI's handles are symbols, and those of the others are numbers.
  file(STRINGS ${LADING_HDF5_LIBRARY} symbols REGEX "^_?(ompi_mpi_comm_null|MPI_File_open)$")
  if(NOT parallel OR NOT symbols)
    set(fault "The HDF5 in ${LADING_HDF5_INCLUDE_DIR} and ${LADING_HDF5_LIBRARY} is serial.")
  elseif((is_open_mpi AND NOT symbols MATCHES ompi_) OR (NOT is_open_mpi AND symbols MATCHES ompi_))
    set(fault "${LADING_HDF5_LIBRARY} was built on another MPI.")
  endif()
endif()

if(NOT fault)
  message(STATUS "lading::hdf5 is built on ${LADING_HDF5_LIBRARY}")
  set(LADING_HDF5 ON)
  return()
endif()
unset(LADING_HDF5_INCLUDE_DIR CACHE)
unset(LADING_HDF5_LIBRARY CACHE)
set(advice "lading::hdf5 needs a parallel HDF5 that was built on ${LADING_MPI_NAME}: install one, and name it with -DHDF5_ROOT=.")
if(NOT LADING_HDF5 STREQUAL AUTO)
  message(FATAL_ERROR "${fault} ${advice}")
endif()
message(STATUS "${fault} ${advice}")
set(LADING_HDF5 OFF)
