/* The report of a job, as JSON. */
#ifndef P2O_REPORT_REPORT_H
#define P2O_REPORT_REPORT_H

#include "job.h"
#include "report/json.h"

const char *report_text(Job *job, bool lists_nodes);

/* Each writes one of its members. */
void describe_diagnostics(Text *json, const Ctx *ctx);
void describe_operators(Text *json, const Program *program);
void describe_graph(Text *json, const Program *program);

int count_operators(const Program *program);

#endif
