#!/bin/sh
# Runs a program without address randomisation, where that is allowed: ThreadSanitizer before GCC 14 cannot
# start under as much of it as recent kernels apply.
setarch -R true 2>/dev/null && exec setarch -R "$@"
exec "$@"
