precedo_sources(bytes.c call.c channel.c child.c command.c driver.c frame.c handler.c map.c processes.c
    serve.c stand_in.c)
