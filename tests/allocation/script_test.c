/* Lua's own allocations fail too. One state runs the script every time, so it must also recover. */
#include "lua/interpreter/script.h"
#include "trial.h"

static const Script SCRIPT = {
    .code = "local shades = {0.25, 0.5}\n"
            "local function paint(p)\n"
            "  if p.x > 0 then return shades[math.floor(p.y) % 2 + 1] end\n"
            "  return p:abs():length() / 8\n"
            "end\n"
            "local ball = sphere({0, 0, -2}, 1, material.lambertian(paint))\n"
            "local world = {{ball}, mesh({vec3.up, vec3.left, vec3.down}, {{1, 2, 3}})}\n"
            "local picture = render {world, width = 3, height = 3, samples = 1, output = false}\n"
            "first = first or picture\n"
            "for i = 1, 3 do assert(picture:get(i, 2) == first:get(i, 2), 'wrong picture') end\n"};

static Interpreter *interpreter;

static void run_script(void) { must(interpreter_run_script(interpreter, trial_error)); }

START_TEST(a_script_gives_an_error_or_the_right_picture) {
    RunOptions options = {.name = "script", .threads = 1, .quiet = true};
    Scheduler *scheduler = scheduler_new(&options, trial_error);
    interpreter = interpreter_new(&SCRIPT, scheduler, trial_error);
    ck_assert_ptr_nonnull(interpreter);
    fail_each_allocation(run_script, NULL);
    interpreter_free(interpreter);
    scheduler_free(scheduler);
}
END_TEST

void add_script_tests(TCase *tests) {
    tcase_add_test(tests, a_script_gives_an_error_or_the_right_picture);
}
