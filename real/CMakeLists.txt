# The CUDA adapter needs only the toolkit's cuda.h: it loads the driver at run time.
find_path(CAUSEWAY_CUDA_INCLUDE_DIR cuda.h
          HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME ENV CUDA_PATH
          PATHS /usr/local/cuda /opt/cuda
          PATH_SUFFIXES include)
if(CAUSEWAY_CUDA_INCLUDE_DIR)
  set(cuda_found ON)
else()
  set(cuda_found OFF)
endif()
option(CAUSEWAY_CUDA "Build the CUDA adapter" ${cuda_found})

causeway_add_sources(real/calibrate)
causeway_add_sources(real/cluster)
causeway_add_sources(real/common)
causeway_add_sources(real/device/host)
causeway_add_sources(real/force)
causeway_add_sources(real/launch)
causeway_add_sources(real/litmus)
causeway_add_sources(real/network)
causeway_add_sources(real/rank)
target_sources(causeway_core PRIVATE measure.c)

if(NOT CAUSEWAY_CUDA)
  target_sources(causeway_core PRIVATE device/no_cuda.c)
elseif(cuda_found)
  causeway_add_sources(real/device/cuda)
  target_include_directories(causeway_core SYSTEM PRIVATE ${CAUSEWAY_CUDA_INCLUDE_DIR})
else()
  message(FATAL_ERROR "CAUSEWAY_CUDA is on, but cuda.h was not found; set CUDAToolkit_ROOT")
endif()
