/* inspector.h: holds buffers against the sizes and types of the program's variables. */
#ifndef MPISIM_INSPECTOR_H
#define MPISIM_INSPECTOR_H

#include "core/world/interface/buffer.h"

/* For world_setup. It stays silent wherever the debug information leaves a doubt. */
void inspect_buffer(const struct world *world, const struct resolved_buffer *resolved_buffer);

#endif
