precedo_sources(callback.c completions.c dependent.c drain.c edges.c group.c group_calls.c ledger.c loan.c
    priority.c promise.c submit.c visit.c wait.c)
