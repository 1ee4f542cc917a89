/* Forked children leave by _exit, which would lose their counts. */
void gcov_dump(void) __asm__("__gcov_dump");
_Noreturn void real_exit(int status) __asm__("__real__exit");
_Noreturn void save_counts_and_exit(int status) __asm__("__wrap__exit");

void save_counts_and_exit(int status) {
    gcov_dump();
    real_exit(status);
}
