#include "paddle/read/sniff.h"

#include <string.h>

#include "base/text.h"

static const char unpack_advice[] = "Unpack it, and bring the files inside.";
static const char download_advice[] = "Download the file again, from its direct address.";
static const char swap_advice[] = "Give the program first and the weights second.";
static const char original_advice[] = "Bring the Paddle model from which it was made.";

static const struct {
    const char *name;
    const char *description;
    const char *advice; /* NULL for that of the diagnostic's code */
} kinds[] = {
    [FILE_LEGACY_PROGRAM] = {"legacy-program", "a Paddle program", swap_advice},
    [FILE_PIR_PROGRAM] = {"pir-program", "a Paddle program", swap_advice},
    [FILE_WEIGHTS] = {"weights", "a weights file",
                      "Give the program (.pdmodel, .json or __model__) first and the weights "
                      "second."},
    [FILE_TAR] = {"tar", "a tar archive", unpack_advice},
    [FILE_GZIP] = {"gzip", "a gzip archive", unpack_advice},
    [FILE_ZIP] = {"zip", "a zip archive", unpack_advice},
    [FILE_OTHER_ARCHIVE] = {"other-archive", "an xz, bzip2, zstd, 7z or RAR archive",
                            unpack_advice},
    [FILE_EMPTY] = {"empty", "empty", download_advice},
    [FILE_PICKLE] = {"pickle", "a Python pickle, such as a training checkpoint (.pdparams, .pdopt)",
                     "Load it into its network and export that with paddle.jit.save."},
    [FILE_GIT_LFS_POINTER] = {"git-lfs-pointer", "a Git LFS pointer",
                              "Run `git lfs pull` to get the file itself."},
    [FILE_SYMLINK_TEXT] = {"symlink-text", "a symbolic link that was saved as text",
                           "Bring the file that it names."},
    [FILE_HTML] = {"html", "a web page", download_advice},
    [FILE_PADDLE_LITE] = {"paddle-lite", "a model compiled for Paddle-Lite", original_advice},
    [FILE_PADDLE_JS] = {"paddle-js", "a model converted for Paddle.js", original_advice},
    [FILE_ONNX] = {"onnx", "already an ONNX model", "Use it as it is, or bring a Paddle model."},
    [FILE_UNKNOWN] = {"unknown", "of an unknown format"},
};

typedef struct {
    const uint8_t *v;
    size_t n;
} Bytes;

static Bytes after(Bytes bytes, uint64_t count)
{
    size_t skipped = count < bytes.n ? (size_t)count : bytes.n;
    return (Bytes){bytes.v + skipped, bytes.n - skipped};
}

static bool begins(Bytes bytes, const char *text)
{
    return bytes.n >= strlen(text) && memcmp(bytes.v, text, strlen(text)) == 0;
}

static bool contains(Bytes bytes, const char *text)
{
    while (bytes.n && !begins(bytes, text))
        bytes = after(bytes, 1);
    return bytes.n > 0;
}

static bool is_printable(uint8_t byte)
{
    return byte >= ' ' && byte != 0x7F;
}

static Bytes without_space(Bytes bytes)
{
    while (bytes.n && bytes.v[0] && strchr(" \t\r\n", bytes.v[0]))
        bytes = after(bytes, 1);
    return bytes;
}

size_t bom_size(const uint8_t *bytes, size_t size)
{
    return begins((Bytes){bytes, size}, "\xEF\xBB\xBF") ? 3 : 0;
}

uint64_t little_endian(const uint8_t *bytes, int size)
{
    uint64_t value = 0;
    for (int i = size - 1; i >= 0; i--)
        value = value << 8 | bytes[i];
    return value;
}

static uint64_t take_varint(Bytes *bytes)
{
    uint64_t value = 0;
    for (int shift = 0; shift < 64 && bytes->n; shift += 7) {
        uint8_t byte = bytes->v[0];
        *bytes = after(*bytes, 1);
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            break;
    }
    return value;
}

/* Moves to the value of a protobuf message's field 1, and gives its wire type or -1. */
enum { WIRE_VARINT = 0, WIRE_64_BITS = 1, WIRE_LENGTH = 2, WIRE_32_BITS = 5 };
static int seek_first_field(Bytes *bytes)
{
    while (bytes->n) {
        uint64_t tag = take_varint(bytes);
        int wire = (int)(tag & 7);
        if (tag >> 3 <= 1)
            return tag >> 3 ? wire : -1;
        if (wire == WIRE_VARINT) {
            take_varint(bytes);
        } else if (wire == WIRE_LENGTH) {
            uint64_t length = take_varint(bytes);
            *bytes = after(*bytes, length);
        } else if (wire == WIRE_64_BITS || wire == WIRE_32_BITS) {
            *bytes = after(*bytes, wire == WIRE_64_BITS ? 8 : 4);
        } else {
            break;
        }
    }
    return -1;
}

/* A program has no magic number, but its first block has the index 0. A tool that rewrote the file
 * may have put the block's variables, each of which starts with its name, before that. */
static bool is_legacy_program(Bytes bytes)
{
    if (seek_first_field(&bytes) != WIRE_LENGTH)
        return false;
    take_varint(&bytes);
    if (begins(bytes, "\x1A")) {
        bytes = after(bytes, 1);
        take_varint(&bytes);
        return seek_first_field(&bytes) == WIRE_LENGTH;
    }
    return seek_first_field(&bytes) == WIRE_VARINT && bytes.n && bytes.v[0] == 0;
}

/* A version of 0 and a few levels of LoD; with none, a second 0 and a description's length. The
 * file may be cut short anywhere. */
static bool is_weights(Bytes bytes)
{
    uint8_t head[20] = {[16] = 1};
    memcpy(head, bytes.v, bytes.n < sizeof head ? bytes.n : sizeof head);
    if (little_endian(head, 4) || little_endian(head + 4, 8) > 8)
        return false;
    return head[4] || (!little_endian(head + 12, 4) && little_endian(head + 16, 4));
}

/* A format number of 0 to 2, then a version or a commit as text. */
static bool is_paddle_lite(Bytes bytes)
{
    bool matches = bytes.n >= 26 && little_endian(bytes.v, 2) <= 2;
    for (size_t i = 2; matches && i < 6; i++)
        matches = is_printable(bytes.v[i]) && bytes.v[i] < 0x80;
    return matches;
}

static bool is_path(Bytes bytes)
{
    size_t length = 0;
    while (length < bytes.n && is_printable(bytes.v[length]))
        length++;
    if (length > 1024 || without_space(after(bytes, length)).n)
        return false;
    return contains(bytes, "/") || (contains(bytes, ".") && !contains(bytes, " "));
}

static FileKind sniff_text(Bytes text)
{
    if (begins(text, "{")) {
        if (contains(text, "\"base_code\"") || contains(text, "\"regions\""))
            return FILE_PIR_PROGRAM;
        bool is_paddle_js = contains(text, "\"ops\"") || contains(text, "\"vars\"") ||
                            contains(text, "\"chunkNum\"");
        return is_paddle_js ? FILE_PADDLE_JS : FILE_UNKNOWN;
    }
    if (begins(text, "version https://git-lfs"))
        return FILE_GIT_LFS_POINTER;
    if (begins(text, "<") && contains(text, ">"))
        return FILE_HTML;
    return is_path(text) ? FILE_SYMLINK_TEXT : FILE_UNKNOWN;
}

/* A v7 header and GNU's volume label have no magic. The sum counts its own digits as spaces. */
static bool has_tar_checksum(Bytes bytes)
{
    unsigned sum = 0;
    unsigned stated = 0;
    for (size_t i = 0; bytes.n >= 512 && i < 512; i++) {
        bool is_field = i >= 148 && i < 156;
        sum += is_field ? ' ' : bytes.v[i];
        if (is_field && bytes.v[i] >= '0' && bytes.v[i] <= '7')
            stated = stated * 8 + (bytes.v[i] - '0');
        else if (is_field && bytes.v[i] && bytes.v[i] != ' ')
            return false;
    }
    return sum && sum == stated;
}

static FileKind sniff(Bytes head)
{
    if (!head.n)
        return FILE_EMPTY;
    if (begins(head, "\x1F\x8B"))
        return FILE_GZIP;
    if (begins(head, "PK\x03\x04") || begins(head, "PK\x05\x06") || begins(head, "PK\x07\x08"))
        return FILE_ZIP;
    static const char *const archives[] = {"\3757zXZ", "BZh", "(\xB5/\xFD", "7z\xBC\xAF",
                                           "Rar!\x1A"};
    for (int i = 0; i < COUNT_OF(archives); i++)
        if (begins(head, archives[i]))
            return FILE_OTHER_ARCHIVE;
    if (is_weights(head))
        return FILE_WEIGHTS;
    if (begins(after(head, 257), "ustar") || has_tar_checksum(head))
        return FILE_TAR;
    if (is_legacy_program(head))
        return FILE_LEGACY_PROGRAM;
    if (head.n > 2 && head.v[0] == 0x80 && head.v[1] >= 2 && head.v[1] <= 5)
        return FILE_PICKLE;
    /* The IR version, and then a field that is text or a message. */
    if (head.n > 3 && head.v[0] == 8 && head.v[1] < 32 && (head.v[2] & 7) == WIRE_LENGTH)
        return FILE_ONNX;
    if (is_paddle_lite(head))
        return FILE_PADDLE_LITE;
    return sniff_text(without_space(after(head, bom_size(head.v, head.n))));
}

const char *p2o_sniff(const void *head, size_t size)
{
    return kinds[sniff((Bytes){head, size < P2O_SNIFF_SIZE ? size : P2O_SNIFF_SIZE})].name;
}

FileKind sniff_file(Ctx *ctx, const P2oFile *file)
{
    uint8_t head[P2O_SNIFF_SIZE];
    size_t size = file->size < sizeof head ? (size_t)file->size : sizeof head;
    if (size)
        read_file(ctx, file, 0, head, size);
    return sniff((Bytes){head, size});
}

void refuse_file(Ctx *ctx, const P2oFile *file, FileKind kind, Code code)
{
    fail_advising(ctx, code, kinds[kind].advice,
                  code == CODE_NOT_WEIGHTS ? "%s is not a weights file: it is %s"
                                           : "%s is not a Paddle program: it is %s",
                  file->name, kinds[kind].description);
}
