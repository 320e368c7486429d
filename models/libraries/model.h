/* model.h: the habits of an MPI library, read from a Lua file. */
#ifndef MPISIM_MODEL_H
#define MPISIM_MODEL_H

#include "core/system/shipped.h"
#include "core/world/interface/chooser.h"

struct model;

extern const struct shelf model_shelf;

/* `name` is a shipped model, the path of a Lua file, or NULL for `standard`.
 * An error names the file and line. */
struct model *model_load(const char *name, GError **error);

const char *model_description(const struct model *model);

/* Whether the library can start a job of this size. */
bool model_admits(const struct model *model, int ranks);

/* Sets the settings of a run, and adds the model's chooser if it needs one. Call it before any
 * other chooser is added, since a model only supplies defaults. */
void model_attach(struct model *model, struct world_setup *setup);

void model_free(struct model *model);

#endif
