pkg_check_modules(simserver_needs IMPORTED_TARGET GLOBAL libevent>=2.1 jansson>=2.10)
if(NOT simserver_needs_FOUND)
    message(STATUS "simserver is left out: it needs libevent and jansson")
    return()
endif()

add_executable(simserver
    body.c config.c delivery.c describe.c exchange.c job_routes.c lifecycle.c listen.c local.c main.c reply.c
    report_routes.c routes.c simulation.c store.c wait.c weather_routes.c)
target_link_libraries(simserver PRIVATE precedo::precedo soil_water PkgConfig::simserver_needs m)

if(TARGET precedo::cluster)
    target_sources(simserver PRIVATE cluster.c front_end.c node.c)
    target_link_libraries(simserver PRIVATE precedo::cluster Threads::Threads)
    target_compile_definitions(simserver PRIVATE SIMSERVER_WITH_CLUSTER)
endif()
