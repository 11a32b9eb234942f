#include "report/report.h"

static void describe_format(Text *json, const Program *program)
{
    bool is_pir = program && program->dialect == P2O_PIR;
    int version = program && program->version < INT32_MAX ? (int)program->version : 0;
    const char *legacy = program ? "legacy" : NULL;
    json_string(json, "format", is_pir ? "pir" : legacy);
    json_string(json, "paddleVersion",
                is_pir || version <= 0 ? NULL
                                       : format_text(json->ctx, "%d.%d.%d", version / 1000000,
                                                     version / 1000 % 1000, version % 1000));
    if (is_pir)
        json_int(json, "pirVersion", version);
    else
        json_string(json, "pirVersion", NULL);
}

static void describe_weights(Text *json, Vars weights)
{
    uint64_t bytes = 0;
    for (int i = 0; i < weights.n; i++) {
        uint64_t size = dtype_size(weights.v[i]->dtype);
        for (int axis = 0; axis < weights.v[i]->dims.n; axis++)
            size *= (uint64_t)max_int(weights.v[i]->dims.v[axis], 0);
        bytes += size;
    }
    json_open(json, "weights", '{');
    json_int(json, "count", weights.n);
    json_int(json, "bytes", (int64_t)bytes);
    json_close(json, '}');
}

/* Without `names`, a size that is not known is null. */
static void describe_tensor(Text *json, const char *name, DType dtype, Ints dims,
                            const Names *names)
{
    json_open(json, NULL, '{');
    json_string(json, "name", name);
    json_string(json, "dtype", dtype_name(dtype));
    json_open(json, "shape", '[');
    for (int i = 0; i < dims.n; i++) {
        if (is_known(dims.v[i]))
            json_int(json, NULL, dims.v[i]);
        else
            json_string(json, NULL,
                        names ? map_find(&names->dim_names, &dims.v[i], sizeof(Dim)) : NULL);
    }
    json_close(json, ']');
    json_close(json, '}');
}

/* As converted, or where that failed, as declared. */
static void describe_interface(Text *json, const Job *job, bool of_outputs)
{
    json_open(json, of_outputs ? "outputs" : "inputs", '[');
    if (job->names.node_count) {
        Values values = of_outputs ? job->model->graph.outputs : job->model->graph.inputs;
        for (int i = 0; i < values.n; i++)
            describe_tensor(json, values.v[i]->name, values.v[i]->dtype, dims_of(values.v[i]),
                            &job->names);
    } else if (job->program) {
        Vars vars = of_outputs ? job->program->main.results : job->program->main.arguments;
        for (int i = 0; i < vars.n; i++)
            describe_tensor(json, of_outputs ? job->program->output_names.v[i] : vars.v[i]->name,
                            vars.v[i]->dtype, vars.v[i]->dims, NULL);
    }
    json_close(json, ']');
}

static void describe_node(Node *node, void *data)
{
    Text *json = data;
    json_open(json, NULL, '{');
    json_string(json, "name", node->name);
    json_string(json, "type", node->custom_type ? node->custom_type : operator_name(node->op));
    json_string(json, "paddleOperator", node->origin ? node->origin->type : NULL);
    json_string(json, "place", place_text(json->ctx, node->origin));
    json_close(json, '}');
}

static void describe_conversion(Text *json, const Job *job, bool lists_nodes)
{
    uint64_t weight_bytes = 0;
    for (int i = 0; i < job->names.constants.n; i++)
        weight_bytes += contents_size(job->names.constants.v[i]->contents);
    json_int(json, "opset", job->model->opset);
    json_string(json, "target", job->target.name);
    json_int(json, "irVersion", ir_version_of(job->model->opset));
    json_string(json, "dataFile", job->files.data_file_name);
    json_open(json, "counts", '{');
    json_int(json, "paddleOperators", count_operators(job->program));
    json_int(json, "onnxNodes", job->names.node_count);
    json_int(json, "initializers", job->names.constants.n);
    json_int(json, "weightBytes", (int64_t)weight_bytes);
    json_int(json, "fileBytes", (int64_t)(job->files.model.size + job->files.data.size));
    json_close(json, '}');
    if (!lists_nodes)
        return;
    json_open(json, "nodes", '[');
    visit_nodes(&job->model->graph, describe_node, json);
    json_close(json, ']');
}

static void describe_inspection(Text *json, const Job *job)
{
    if (job->model)
        json_int(json, "opset", job->model->opset);
    else
        json_string(json, "opset", NULL);
    json_bool(json, "convertible", !job->ctx.failed);
    describe_graph(json, job->program);
}

const char *report_text(Job *job, bool lists_nodes)
{
    Text json = {&job->report};
    json_open(&json, NULL, '{');
    describe_format(&json, job->program);
    describe_weights(&json, job->program ? job->program->weights : (Vars){0});
    describe_interface(&json, job, false);
    describe_interface(&json, job, true);
    describe_operators(&json, job->program ? job->program : &(Program){0});
    describe_diagnostics(&json, &job->ctx);
    if (job->dump)
        json_string(&json, "dump", job->dump);
    if (has_succeeded(job) && job->purpose == INSPECT)
        describe_inspection(&json, job);
    else if (has_succeeded(job))
        describe_conversion(&json, job, lists_nodes);
    json_close(&json, '}');
    return json.v;
}
