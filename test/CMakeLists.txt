# What the tests link by default: the library with its assertions on and its internals in reach.
precedo_add_variant(precedo_checked)

add_subdirectory(support)
add_subdirectory(os)
add_subdirectory(base)
add_subdirectory(queue)
add_subdirectory(core)
add_subdirectory(stress)
add_subdirectory(explore)
add_subdirectory(observe)
add_subdirectory(map)
add_subdirectory(process)

if(PRECEDO_BUILD_EXAMPLES)
    add_subdirectory(examples)
endif()
add_subdirectory(package)
add_subdirectory(docs)
