/** Keeps workers busy. Nothing here measures how much they get done, so the clock paces them. */
final class Work {
    private volatile boolean stopping;

    /** Spins for this long, or until stop(). */
    Object spin(long duration) {
        long until = System.nanoTime() + duration;
        while (!stopping && System.nanoTime() < until) continue;
        return Pool.RAN;
    }

    void stop() {
        stopping = true;
    }
}
