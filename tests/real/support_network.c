#include "tests/real/support_network.h"

void test_require_libfabric(const char *provider) {
    if (!g_file_test(TEST_BUILD_DIR "/libfabric-port.so", G_FILE_TEST_EXISTS)) {
        test_skip("this build has no libfabric");
    }
    g_setenv("FI_PROVIDER", provider, TRUE);
}

bool command_lists(const command *ran, const char *path, const char *item) {
    const json_t *list = command_json(ran, path);
    for (size_t i = 0; i < json_array_size(list); i++) {
        if (g_strcmp0(json_string_value(json_array_get(list, i)), item) == 0) {
            return true;
        }
    }
    return false;
}
