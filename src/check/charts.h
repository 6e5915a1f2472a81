/* A road's drawings, as SVG. Their classes are styled by the report. */
#ifndef WOLD_CHECK_CHARTS_H
#define WOLD_CHECK_CHARTS_H

#include "check/findings.h"

void wold_chart_plan(wold_buffer *out, const wold_check *check, const wold_baked_road *road);
/* Profile, grade, curvature, bank and speed, on one scale of stations. */
void wold_chart_sections(wold_buffer *out, const wold_check *check, const wold_baked_road *road);

#endif
