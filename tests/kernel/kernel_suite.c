#include "kernel_suite.h"

void add_tests(TCase *tests) {
    add_lanes_tests(tests);
    add_sampler_tests(tests);
    /* Their millions of draws are half of the time in an emulator. */
    if (!getenv("RTLUA_SKIP_MATERIALS")) {
        add_adjoint_tests(tests);
        add_material_tests(tests);
        add_principled_tests(tests);
        add_extensions_tests(tests);
    }
    add_traversal_tests(tests);
    add_interval_tests(tests);
    add_tape_tests(tests);
    add_tape_compiler_tests(tests);
}
