# What the tests link by default: the library with its assertions on and its internals in reach.
if(TARGET precedo)
    precedo_add_variant(precedo_checked)
endif()

if(PRECEDO_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()
