#!/bin/sh
# Starts a class of peers.jar. The heap is mapped beforehand, in huge pages, and its young generation holds the
# whole workload (heap_mb=N asks for more), so that the JDK pays for no page fault and hardly any collection.
young=256
for argument; do
    case $argument in heap_mb=*) young=${argument#*=} ;; esac
done
heap=$((young + 128))
exec java -XX:+UseParallelGC -Xms${heap}m -Xmx${heap}m -Xmn"${young}m" -XX:+UseTransparentHugePages \
    -XX:+AlwaysPreTouch -Xlog:disable -cp peers.jar "$@"
