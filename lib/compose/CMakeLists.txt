precedo_sources(callback.c completions.c dependent.c group.c group_calls.c loan.c priority.c promise.c
    submit.c wait.c)
