/* Requests and command lines as people really write them. */
#include <criterion/criterion.h>
#include <stdlib.h>
#include <unistd.h>

#include "client.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

TestSuite(input, .timeout = 60);

Test(input, harmless_differences_are_accepted) {
    static const char *const bodies[] = {
        "\xEF\xBB\xBF{\"priority\": 10, \"work_ms\": 0}",
        "\r\n{\r\n\t\"priority\": 10,\r\n\t\"work_ms\": 0.5\r\n}\r\n",
        "{\"work_ms\":0,\"priority\":10.0}",
        "{\"priority\": 1e1, \"work_ms\": -0}",
    };
    launch(MODE, "");
    for (size_t i = 0; i < COUNT(bodies); i++)
        cr_assert_eq(number_in(await_end(post_job(bodies[i])), "priority"), 10);
    cr_assert_eq(number_in(await_end(post_job("{\"priority\": -2147483648, \"work_ms\": 0}")), "priority"),
                 INT32_MIN);
    cr_assert_eq(number_in(ask("POST", "/simulate/", NULL), "priority"), -10);
    stop_all();
}

Test(input, a_bad_body_is_refused_with_its_cause) {
    static const struct {
        const char *body;
        const char *cause;
    } cases[] = {
        {"", "work_ms is missing"},
        {"{\"work_ms\": 1", "not JSON"},
        {"{\"work_ms\": 1,\n}", "line 2"},
        {"{'work_ms': 1}", "not JSON"},
        {"work_ms=1", "not JSON"},
        {"{\"work_ms\": 1} {}", "end of file expected"},
        {"{\"work_ms\": 1, \"work_ms\": 2}", "duplicate"},
        {"{\"work_ms\": \xFF}", "UTF-8"},
        {"{\"work_ms\": NaN}", "not JSON"},
        {"{\"work_ms\": 1e999}", "overflow"},
        {"[1]", "must be a JSON object, not an array"},
        {"7", "must be a JSON object, not a number"},
        {"{\"work_ms\": \"5\"}", "work_ms must be a number from 0 to 3600000, not a string"},
        {"{\"work_ms\": null}", "not null"},
        {"{\"work_ms\": true}", "not a boolean"},
        {"{\"work_ms\": {\"ms\": 1}}", "not an object"},
        {"{\"work_ms\": -1}", "not -1"},
        {"{\"work_ms\": 3600001}", "not 3600001"},
        {"{\"work_ms\": 1, \"priority\": 1.5}", "priority must be a whole number"},
        {"{\"work_ms\": 1, \"priority\": 2147483648}", "to 2147483647, not 2147483648"},
        {"{\"work_ms\": 1, \"priority\": 99999999999999999999}", "not 1e+20"},
        {"{\"workMs\": 1}", "unknown member 'workMs'; this request takes priority, work_ms, field"},
        {"{\"\\\"\\n%s\": 1}", "unknown member '\"\n%s'"},
        {"{\"a\xC3\xA9\xC3\xA9\xE2\x82\xAC\xE2\x82\xAC\xE2\x82\xAC\xE2\x82\xAC\xE2\x82\xAC\xE2\x82\xAC\xE2"
         "\x82\xAC"
         "\xE2\x82\xAC\xE2\x82\xAC\xE2\x82\xAC\xE2\x82\xAC\xE2\x82\xAC\": 1}",
         "unknown member 'a"}, /* The message cuts it inside a character. */
    };
    launch(MODE, "");
    for (size_t i = 0; i < COUNT(cases); i++)
        require_refusal(ask("POST", "/jobs", cases[i].body), 400, cases[i].cause);
    cr_assert_eq(metric_of(&server, "precedo_jobs_submitted_total{executor=\"jobs\"}"), 0);
    stop_all();
}

static const char *repeated(char c, size_t count) {
    static char text[(4 << 20) + 1];
    memset(text, c, count);
    text[count] = '\0';
    return text;
}

Test(input, deep_and_large_bodies_are_refused) {
    launch(MODE, "");
    require_refusal(ask("POST", "/jobs", repeated('[', 16384)), 400, "depth");
    require_refusal(ask("POST", "/jobs", repeated(' ', 16385)), 413, "16385 bytes, and the limit is 16384");
    const response huge = ask("POST", "/jobs", repeated(' ', 4 << 20));
    cr_assert_eq(huge.status, 413);
    cr_assert_not_null(strstr(huge.headers, "Too Large"));
    stop_all();
}

Test(input, wrong_paths_methods_and_queries_are_named) {
    launch(MODE, "");
    require_refusal(ask("GET", "/", NULL), 404, "/simulate");
    require_refusal(ask("GET", "/jobs/1", NULL), 404, "no such job");
    static const char *const not_ids[] = {"/jobs/x", "/jobs/-1", "/jobs/01", "/jobs/1/x",
                                          "/jobs/18446744073709551616"};
    for (size_t i = 0; i < COUNT(not_ids); i++)
        require_refusal(ask("GET", not_ids[i], NULL), 404, "no such path");

    const response wrong = ask("PUT", "/jobs/1", "{}");
    require_refusal(wrong, 405, "GET, PATCH, DELETE");
    cr_assert_not_null(strstr(wrong.headers, "Allow: GET, PATCH, DELETE\r\n"));

    require_refusal(ask("GET", "/jobs/1?wait_ms=5s", NULL), 400,
                    "wait_ms must be a number from 0 to 86400000, not 5s");
    require_refusal(ask("GET", "/jobs/1?wait_ms=-1", NULL), 400, "not -1");
    require_refusal(ask("GET", "/jobs/1?wait_ms=nan", NULL), 400, "not nan");
    require_refusal(ask("GET", "/jobs/1?wait_ms=", NULL), 400, "not nothing");
    require_refusal(ask("GET", "/jobs/1?wait_ms", NULL), 400, "?wait_ms=N");
    require_refusal(ask("PATCH", "/jobs/1", "{}"), 400, "priority is missing");
    stop_all();
}

static void require_exit(program started, int code, const char *words) {
    await_output(&started, words);
    cr_assert_eq(exit_code_of(&started), code);
}

Test(input, a_bad_command_line_is_explained) {
    require_exit(simserver_start("--help"), 0, "usage: simserver");
    require_exit(simserver_start("--workers 0"), 2, "--workers must be a whole number from 1");
    require_exit(simserver_start("--port 80x"), 2, "not '80x'");
    require_exit(simserver_start("--node"), 2, "need --redis");
    require_exit(simserver_start("--wrokers 1"), 2, "--wrokers");
    require_exit(simserver_start("8080"), 2, "must belong to an option");
    launch(MODE, "");
    require_exit(simserver_start("--port %d", server.port), 1, "Address already in use");
    stop_all();
}
