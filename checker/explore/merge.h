/* merge.h: joins the JSON reports of the shards of one exploration. */
#ifndef MPISIM_MERGE_H
#define MPISIM_MERGE_H

#include "checker/report/report.h"

/* False for a file that is no such report, or belongs to another exploration. A shard that is
 * missing or unfinished cuts the report short. */
bool merge_reports(struct report *report, char *const *paths, GError **error);

#endif
