/* From a Graph to an ONNX file. */
#ifndef P2O_ONNX_ONNX_H
#define P2O_ONNX_ONNX_H

#include "ir/model.h"
#include "ir/words.h"
#include "onnx/output.h"

void simplify(Builder *b, Graph *graph);
/* The part of simplifying that needs no operator or dtype that was not there. */
void tidy(Builder *b, Graph *graph);
void use_half_precision(Builder *b, Graph *graph);

/* Legalizing is these two. The first rewrites what the opset lacks, where it can. The second puts
 * each node in the opset's form, and gives those that have none. */
void rewrite_for_opset(Builder *b, Graph *graph, int opset);
Nodes restate_for_opset(Builder *b, Model *model, int opset);
int ir_version_of(int opset);

typedef struct {
    Values constants; /* in the order of their first use */
    Map node_names;   /* by node */
    Map dim_names;    /* by symbol */
    Map chosen_dim_names;
    int unnamed_dims;
} Names;

/* Gives every value and node a name of its own. */
Names name_everything(Builder *b, Model *model);
const char *name_of_dim(Ctx *ctx, Names *names, Dim symbol);

typedef struct {
    Output model;
    Output data;
    const char *data_file_name; /* NULL when the model stands alone */
} Files;

Files write_model(Builder *b, const Model *model, Names *names, const P2oOptions *options);

#endif
