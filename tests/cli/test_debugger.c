#include "tests/cli/support_cli.h"

START_TEST(gdb_stops_in_the_protocols_handler) {
    const char *folder = folder_with_moody();
    g_autoptr(command) found =
        CAUSEWAY_IN(folder, "check", "--protocol=moody.c", "--size=13", "--trace=t.json");
    ASSERT_STATUS(found, 1);
    g_autoptr(command) ran =
        COMMAND_IN(folder, "gdb", "-batch", "-nx", "-ex", "set breakpoint pending on", "-ex",
                   "break moody_send", "-ex", "run", "-ex", "print send->size", "--args",
                   TEST_PROGRAM, "replay", "t.json");
    ASSERT_CONTAINS(ran->out, "Breakpoint 1, moody_send");
    ASSERT_CONTAINS(ran->out, "$1 = 13");
}
END_TEST

void add_tests(TCase *tests) {
    g_autofree char *debugger = g_find_program_in_path("gdb");
    if (debugger == NULL) {
        test_skip("gdb is not installed");
    }
    tcase_add_test(tests, gdb_stops_in_the_protocols_handler);
}
