add_library(soil_water STATIC soil_water.c)
target_include_directories(soil_water PUBLIC ..)
target_link_libraries(soil_water PRIVATE m)
