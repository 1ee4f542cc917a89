#include "cluster/contact.h"

/* A refusal can follow a success by a moment, and that must not restart the back-off each time. */
#define PROBATION PRECEDO_MS(100)

bool contact_may_try(const struct contact *contact) {
    return contact->resume_at == 0 || clock_now() >= contact->resume_at;
}

instant contact_next_try(const struct contact *contact, instant due) {
    if (contact->resume_at != 0) return contact->resume_at;
    return contact->trusted_at != 0 ? earlier(contact->trusted_at, due) : due;
}

static void note_failure(struct contact *contact, precedo_status status, const char *error) {
    contact->resume_at = backoff_next(&contact->backoff);
    contact->trusted_at = 0;
    if (status != contact->status) server_report(contact->server, status, error);
    contact->status = status;
}

static void note_success(struct contact *contact) {
    contact->resume_at = 0;
    if (contact->trusted_at == 0) contact->trusted_at = deadline_after(PROBATION);
    if (clock_now() < contact->trusted_at) return;
    *contact = (struct contact){.server = contact->server};
    server_report(contact->server, PRECEDO_OK, "the server answers again");
}

void contact_note(struct contact *contact, precedo_status status, const char *error) {
    if (status != PRECEDO_OK)
        note_failure(contact, status, error);
    else if (contact->status != PRECEDO_OK)
        note_success(contact);
}
