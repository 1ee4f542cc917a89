add_library(faults INTERFACE)
target_sources(faults INTERFACE compose.c core.c faults.c loops.c main.c observe.c scenario.c)
target_compile_options(faults INTERFACE -O0 -Wno-missing-field-initializers)
foreach(name malloc calloc realloc aligned_alloc posix_memalign strdup vasprintf __vasprintf_chk free pages_map
        pages_unmap pthread_create pthread_join pthread_getattr_np pthread_setspecific pthread_attr_setsigmask_np
        eventfd fopen)
    target_link_options(faults INTERFACE LINKER:--wrap=${name})
endforeach()

# With the real pool only its chunks can fail; with the one on the heap, every record can.
precedo_plain_test(fault LINK faults precedo_test_support)
if(PRECEDO_TEST_SANITIZERS)
    precedo_plain_test(fault_every_record LIBRARY precedo_address LINK faults heap_pool)
else()
    precedo_plain_test(fault_every_record LINK faults heap_pool precedo_test_support)
endif()
