#include "suite.h"

enum { SKIPPED = 77 };

int main(void) {
    RtError error;
    if (!rt_instruction_set(&error)) {
        puts(error.message);
        return SKIPPED;
    }
    TCase *tests = tcase_create("all");
    tcase_set_timeout(tests, 300);
    add_tests(tests);
    Suite *suite = suite_create("rtlua");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed != 0;
}
