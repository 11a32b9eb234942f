/* Every diagnostic code, with its stable name and the advice that goes with it by default. */
#ifndef P2O_BASE_CODES_H
#define P2O_BASE_CODES_H

#define DIAGNOSTIC_CODES(X)                                                                        \
    X(NOT_A_PROGRAM, "not-a-program",                                                              \
      "Bring the exported inference program: a .pdmodel, .json or __model__ file.")                \
    X(NOT_WEIGHTS, "not-weights", "Bring the .pdiparams file that was exported with the program.") \
    X(DAMAGED_PROGRAM, "damaged-program", "Download or export the model again.")                   \
    X(DAMAGED_WEIGHTS, "damaged-weights", "Download or export the model again.")                   \
    X(MISSING_WEIGHTS, "missing-weights",                                                          \
      "Add the weights that were exported with the program, or use --link-weights.")               \
    X(WEIGHTS_MISMATCH, "weights-mismatch", "Use the program and the weights of the same export.") \
    X(TRAINING_PROGRAM, "training-program",                                                        \
      "Export the model for inference, with paddle.jit.save or save_inference_model.")             \
    X(COMPILED_PROGRAM, "compiled-program", "Bring the model from which it was made.")             \
    X(NEWER_FORMAT, "newer-format", "Compare the result with Paddle's before you deploy it.")      \
    X(UNSUPPORTED_TYPE, "unsupported-type", "Export the model with dense, real tensors only.")     \
    X(UNSUPPORTED_OPERATOR, "unsupported-operator",                                                \
      "Keep it as a custom node with --custom-op, define it by other Paddle operators with "       \
      "--replace-op, or cut it away with --outputs.")                                              \
    X(UNSUPPORTED_ARGUMENT, "unsupported-argument",                                                \
      "Export the model without this use, define the operator with --replace-op, or cut it away "  \
      "with --outputs.")                                                                           \
    X(NEEDS_STATIC_SHAPE, "needs-static-shape", "Fix the input sizes with --input-shape.")         \
    X(INVALID_OPERATOR, "invalid-operator",                                                        \
      "Check that the model runs in Paddle with inputs of these shapes.")                          \
    X(UNREAD_ARGUMENT, "unread-argument",                                                          \
      "Compare the result with Paddle's before you deploy it.")                                    \
    X(OPSET_TOO_LOW, "opset-too-low", "Give a higher --opset, or none.")                           \
    X(OPSET_RAISED, "opset-raised", NULL)                                                          \
    X(PRECISION_LOSS, "precision-loss", "Compare the result with Paddle's before you deploy it.")  \
    X(FP16_OVERFLOW, "fp16-overflow", "Convert without --fp16.")                                   \
    X(ONE_SEQUENCE, "one-sequence-per-call", "Give the model one sequence or image at a time.")    \
    X(RANDOM_OUTPUT, "random-output", NULL)                                                        \
    X(RUN_TIME_LIMIT, "run-time-limit", NULL)                                                      \
    X(CUSTOM_NODE, "custom-node", "Register an implementation of it with your runtime.")           \
    X(OUTPUT_RENAMED, "output-renamed", "Choose another name with --rename.")                      \
    X(INVALID_OPTION, "invalid-option", NULL)                                                      \
    X(LIMIT_EXCEEDED, "limit-exceeded", "Split the model into smaller programs.")                  \
    X(READ_FAILED, "read-failed", "Check that the file is readable and is not being changed.")     \
    X(OUT_OF_MEMORY, "out-of-memory", "Free some memory and try again.")                           \
    X(CANCELLED, "cancelled", NULL)                                                                \
    X(INTERNAL_ERROR, "internal-error", "This is a fault in p2o-wasm. Please report it.")

#define AS_ENUMERATOR(id, name, advice) CODE_##id,
typedef enum { DIAGNOSTIC_CODES(AS_ENUMERATOR) } Code;
#undef AS_ENUMERATOR

#endif
