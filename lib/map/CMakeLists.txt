precedo_sources(bar.c feed.c for_each.c hooks.c item.c launch.c loop.c map.c range.c results.c runner.c)
