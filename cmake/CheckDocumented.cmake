# cmake -DXML=<Doxygen's XML folder> -P CheckDocumented.cmake
# Doxygen says nothing of an undocumented enumerator, nor of anything in a header that has no @file comment.

set(blank "<briefdescription>[ \n]*</briefdescription>[ \n]*<detaileddescription>[ \n]*</detaileddescription>")
file(GLOB pages "${XML}/*_8h.xml")
if(NOT pages)
    message(FATAL_ERROR "No header is described in ${XML}")
endif()
foreach(page IN LISTS pages)
    file(READ "${page}" text)
    if(text MATCHES "<name>([A-Za-z0-9_]+)</name>[ \n]*(<initializer>[^<]*</initializer>[ \n]*)?${blank}")
        message(SEND_ERROR "${CMAKE_MATCH_1} is not documented")
    elseif(text MATCHES "${blank}[ \n]*<programlisting>")
        string(REGEX MATCH "<compoundname>([^<]*)" _ "${text}")
        message(SEND_ERROR "${CMAKE_MATCH_1} has no @file comment")
    endif()
endforeach()
