/* Telling what a file is from its first bytes. */
#ifndef P2O_PADDLE_READ_SNIFF_H
#define P2O_PADDLE_READ_SNIFF_H

#include "base/context.h"
#include "base/diagnostics.h"

typedef enum {
    FILE_LEGACY_PROGRAM,
    FILE_PIR_PROGRAM,
    FILE_WEIGHTS,
    FILE_TAR,
    FILE_GZIP,
    FILE_ZIP,
    FILE_OTHER_ARCHIVE,
    FILE_EMPTY,
    FILE_PICKLE,
    FILE_GIT_LFS_POINTER,
    FILE_SYMLINK_TEXT,
    FILE_HTML,
    FILE_PADDLE_LITE,
    FILE_PADDLE_JS,
    FILE_ONNX,
    FILE_UNKNOWN,
} FileKind;

FileKind sniff_file(Ctx *ctx, const P2oFile *file);
/* Says what the file is instead of a program (CODE_NOT_A_PROGRAM) or of weights
 * (CODE_NOT_WEIGHTS), and what to do. */
_Noreturn void refuse_file(Ctx *ctx, const P2oFile *file, FileKind kind, Code code);

/* The length of a UTF-8 byte order mark at the start, or 0. */
size_t bom_size(const uint8_t *bytes, size_t size);
uint64_t little_endian(const uint8_t *bytes, int size);

#endif
