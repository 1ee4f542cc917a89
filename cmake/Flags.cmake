# How everything in this tree is compiled. These settings are scoped to its directories, so a parent
# project sees none of them.

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS ON) # libck's headers use typeof and asm.

set(PRECEDO_C_WARNINGS
    -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion -Wformat=2 -Wundef -Wvla
    -Wwrite-strings -Wpointer-arith -Wstrict-prototypes -Wmissing-prototypes -Wold-style-definition
    -Wimplicit-fallthrough -Wredundant-decls)
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${PRECEDO_C_WARNINGS}>")
add_compile_definitions($<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE>)

if(PRECEDO_WERROR)
    add_compile_options($<$<COMPILE_LANGUAGE:C>:-Werror>)
endif()

if(PRECEDO_SANITIZE)
    add_compile_options(-fsanitize=${PRECEDO_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${PRECEDO_SANITIZE})
endif()
