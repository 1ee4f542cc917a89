/* A user of the cluster library. It needs no server: a URL of the wrong kind is refused before connecting. */
#include <precedo/cluster.h>

#include <stdio.h>

int main(void) {
    precedo_cluster *cluster;
    precedo_status status = precedo_cluster_connect(&(precedo_cluster_options){.url = "wrong://"}, &cluster);
    puts(precedo_status_string(status));
    return status == PRECEDO_INVALID ? 0 : 1;
}
