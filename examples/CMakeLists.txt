# Programs that use the public API only.

add_subdirectory(model)
