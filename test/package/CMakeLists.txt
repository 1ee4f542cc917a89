# Tests of what a user receives: the headers, the libraries and the ways to build against them.

precedo_script_test(package_headers headers.sh)
precedo_script_test(package_padding padding.sh)
precedo_script_test(package_unused_result unused_result.sh)
precedo_plain_test(package_option_sizes SOURCES option_sizes.c LINK precedo_test_support LIBRARY precedo)

# A sanitizer's runtime would have to be linked into each consumer, and adds symbols of its own.
if(NOT PRECEDO_SANITIZE)
    precedo_script_test(package_exports exports.sh)
    precedo_script_test(package_fetch_content consume.sh fetch_content)
    if(PRECEDO_INSTALL)
        foreach(way find_package pkg_config static)
            precedo_script_test(package_${way} consume.sh ${way})
        endforeach()
    endif()
endif()
