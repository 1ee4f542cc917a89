add_library(faults INTERFACE)
target_sources(faults INTERFACE faults.c main.c scenario.c)
target_compile_options(faults INTERFACE -O0 -Wno-missing-field-initializers)
foreach(name malloc calloc realloc aligned_alloc posix_memalign strdup strndup vasprintf __vasprintf_chk free pages_map
        pages_unmap pthread_create pthread_join pthread_getattr_np pthread_setspecific pthread_attr_setsigmask_np
        posix_spawnp eventfd memfd_create fopen)
    target_link_options(faults INTERFACE LINKER:--wrap=${name})
endforeach()

# With the real pool only its chunks can fail; with the one on the heap, every record can.
set(sources compose.c core.c lists.c loops.c observe.c process.c)
precedo_plain_test(fault SOURCES ${sources} LINK faults precedo_test_support)
if(PRECEDO_TEST_SANITIZERS)
    precedo_plain_test(fault_every_record SOURCES ${sources} LIBRARY precedo_address LINK faults heap_pool)
else()
    precedo_plain_test(fault_every_record SOURCES ${sources} LINK faults heap_pool precedo_test_support)
endif()

if(TARGET precedo_cluster)
    add_executable(test_fault_cluster cluster.c)
    target_link_libraries(test_fault_cluster PRIVATE
        faults heap_pool precedo_test_support precedo_cluster_checked precedo_checked m)
    precedo_command_test(fault_cluster
        COMMAND "${precedo_SOURCE_DIR}/examples/cluster/with-server.sh" $<TARGET_FILE:test_fault_cluster>)
endif()
