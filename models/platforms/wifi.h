/* wifi.h: SimGrid carries nothing over wifi until a program has given each station its rate, which
 * an MPI program cannot do. So the air becomes a link at the first rate, which the stations share
 * on their way to the access point. */
#ifndef MPISIM_WIFI_H
#define MPISIM_WIFI_H

#include <libxml/tree.h>

/* Rewrites a wifi zone or link. Any other element stays as it is. */
void wifi_to_wires(xmlNode *node);

#endif
