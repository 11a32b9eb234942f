/* Replays what the fuzzers have found, each file through every target. */
#include <dirent.h>

#include "../fuzz/targets.h"

static const char folder[] = "tests/fuzz/findings";

static void replay(const char *name)
{
    static uint8_t buffer[MAX_FUZZED_FILE];
    char path[512];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    puts(path);
    (void)fflush(stdout);
    FILE *file = fopen(path, "rb");
    insist(file, "the finding cannot be opened");
    size_t size = fread(buffer, 1, sizeof buffer, file);
    (void)fclose(file);

    /* A copy of the exact size, so that reading past its end is caught. */
    uint8_t *data = memcpy(malloc(size ? size : 1), buffer, size);
    fuzz_reader(data, size, "");
    fuzz_weights(data, size);
    fuzz_pipeline(data, size);
    free(data);
}

int main(void)
{
    DIR *findings = opendir(folder);
    insist(findings, "the findings cannot be listed");
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(findings));) {
        if (entry->d_name[0] != '.') {
            replay(entry->d_name);
            count++;
        }
    }
    closedir(findings);
    insist(count > 0, "there are no findings");
    return 0;
}
