find_package(Java 17 QUIET COMPONENTS Development)
if(Java_FOUND)
    include(UseJava)
    set(CMAKE_JAVA_COMPILE_FLAGS -Xlint:all,-serial)
    add_jar(peers Compose.java Core.java Harness.java Operations.java Pool.java Shapes.java Urgent.java Work.java
        OUTPUT_DIR ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endif()
