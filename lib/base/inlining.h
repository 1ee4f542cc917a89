/* A plain job crosses a dozen small functions, and the calls would cost as much as the work. */
#ifndef PRECEDO_BASE_INLINING_H
#define PRECEDO_BASE_INLINING_H

/* Compiles all that the function calls into it, across files too under link-time optimisation... */
#define HOT_PATH __attribute__((flatten))

/* ...except for these, which a plain job seldom reaches. */
#define OUT_OF_LINE __attribute__((noinline))

#endif
