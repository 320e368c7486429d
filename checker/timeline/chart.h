/* chart.h: a run as a sequence chart in text. Time runs down, along a line for each lane. */
#ifndef MPISIM_CHART_H
#define MPISIM_CHART_H

#include "checker/text/terminal.h"
#include "checker/timeline/timeline.h"

void chart_print(const struct timeline *timeline, struct page *page);

#endif
