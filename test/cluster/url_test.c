#include <criterion/criterion.h>
#include <precedo/cluster.h>
#include <stdio.h>
#include <string.h>

#include "cluster/url.h"
#include "support/support.h"

static const char *or_dash(const char *text) {
    return text ? text : "-";
}

Test(url, reads_what_people_type) {
    static const char *const cases[][2] = {
        {"redis://example", "example:6379 db0 - -"},
        {"redis://example:", "example:6379 db0 - -"},
        {"redis://example/", "example:6379 db0 - -"},
        {"  REDIS://Example:7000/3/ \r\n", "Example:7000 db3 - -"},
        {"valkey://10.0.0.1?db=2", "10.0.0.1:6379 db2 - -"},
        {"rediss://ann:secret@my_host-1:1/0", "my_host-1:1 db0 ann secret tls"},
        {"valkeys://h", "h:6379 db0 - - tls"},
        {"redis://:secret@h", "h:6379 db0 - secret"},
        {"redis://secret@h", "h:6379 db0 - secret"},
        {"redis://ann:@h", "h:6379 db0 ann "},
        {"redis://:@h", "h:6379 db0 - -"},
        {"redis://a%3Ab:p%40%2f%25%3F%20@h", "h:6379 db0 a:b p@/%? "},
        {"redis://ann:p@s/s:w#+@h/1", "h:6379 db1 ann p@s/s:w#+"},
        {"redis://[::1]", "[::1]:6379 db0 - -"},
        {"redis://:p@[fe80::1%25eth0]:65535/1", "[fe80::1%eth0]:65535 db1 - p"},
        {"/run/a b@1.sock", "/run/a b@1.sock db0 - -"},
        {"unix:/run/r.sock", "/run/r.sock db0 - -"},
        {"unix:///run/user@/a%20b?db=4", "/run/user@/a b db4 - -"},
        {"redis+unix://ann:p@w@/run/r.sock", "/run/r.sock db0 ann p@w"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct url url;
        char text[PRECEDO_ERROR_SIZE];
        cr_assert_eq(url_parse(&url, cases[i][0], text), PRECEDO_OK, "%s: %s", cases[i][0], text);
        snprintf(text, sizeof text, "%s db%d %s %s%s", url.place, url.database, or_dash(url.user),
                 or_dash(url.password), url.tls ? " tls" : "");
        cr_expect_str_eq(text, cases[i][1]);
        url_clear(&url);
    }
}

Test(url, names_each_mistake_without_the_password) {
    static const char *const cases[][2] = {
        {NULL, "is empty"},
        {" \n", "is empty"},
        {"host:6379", "does not start with"},
        {"http://ann:secret@h", "does not start with"},
        {"redis:/ann:secret@h", "does not start with"},
        {"redis://", "no host"},
        {"redis://ann:secret@", "no host"},
        {"redis://ann:secret", "port"},
        {"redis://h:0", "port"},
        {"redis://h:65536", "port"},
        {"redis://h:99999999999999999999", "port"},
        {"redis://ann:secret%40h:1", "too many colons"},
        {"redis://::1", "brackets"},
        {"redis://[::1", "IPv6"},
        {"redis://[::1]6379", "IPv6"},
        {"redis://[secret]", "IPv6"},
        {"redis://:secret@ h", "space"},
        {"redis://h/secret", "database"},
        {"redis://h/-1", "database"},
        {"redis://:secret%@h", "%25"},
        {"redis://:secret%00@h", "%00"},
        {"redis://:secret?@h", "%3F"},
        {"redis://h?password=secret", "option"},
        {"redis://h?db=1&ssl=true", "option"},
        {"unix://secret.sock", "full path"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct url url;
        char error[PRECEDO_ERROR_SIZE];
        cr_assert_eq(url_parse(&url, cases[i][0], error), PRECEDO_INVALID, "%s", cases[i][0]);
        cr_expect(strstr(error, cases[i][1]) && !strstr(error, "secret"), "%s: %s", cases[i][0], error);
    }
}

Test(url, refuses_a_path_that_a_socket_would_cut_short) {
    char path[109] = {0};
    memset(path, '/', sizeof path - 1);
    struct url url;
    cr_expect_eq(url_parse(&url, path, NULL), PRECEDO_INVALID);
    cr_expect_eq(url_parse(&url, path + 1, NULL), PRECEDO_OK);
    url_clear(&url);
}

Test(url, gives_a_place_or_a_message_for_any_jumble) {
    static const char *const schemes[] = {"redis://", "unix://", "rediss://"};
    static const char *const pieces[] = {":",  "@", "/",   "[", "]", "%", "%25",
                                         "%4", "?", "db=", "h", "1", " "};
    struct random random = {8};
    unsigned accepted = 0;
    for (int round = 0; round < 50000; round++) {
        char text[64];
        char *end = stpcpy(text, schemes[random_below(&random, COUNT_OF(schemes))]);
        for (uint32_t left = random_below(&random, 10); left > 0; left--)
            end = stpcpy(end, pieces[random_below(&random, COUNT_OF(pieces))]);
        struct url url;
        char error[PRECEDO_ERROR_SIZE] = "";
        const bool parsed = url_parse(&url, text, error) == PRECEDO_OK;
        REQUIRE(parsed ? *url.place && !url.host != !url.path : *error != '\0');
        accepted += parsed;
        url_clear(&url);
    }
    cr_expect_gt(accepted, 1000);
}
