lading_library(lading-hdf5 .)
target_link_libraries(lading-hdf5 PUBLIC lading ${LADING_HDF5_LIBRARY})
set(include $<1:${LADING_HDF5_INCLUDE_DIR}>) # CMake exports no plain path under the source folder, such as build/conda
target_include_directories(lading-hdf5 SYSTEM PUBLIC ${include})
lading_ship(lading-hdf5 hdf5)
if(TARGET lading-hdf5-shared) # programs call HDF5 too
  target_link_libraries(lading-hdf5-shared INTERFACE ${LADING_HDF5_LIBRARY})
  target_include_directories(lading-hdf5-shared SYSTEM INTERFACE ${include})
endif()
