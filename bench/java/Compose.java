import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/** The workloads of compose/, on ScheduledThreadPoolExecutor and CompletableFuture. */
final class Compose {
    private static final int HOUR_MS = 3_600_000;

    private final Executor pool = Harness.paramIs("pool", "fork-join")
        ? new ForkJoinPool(Harness.workers())
        : Executors.newFixedThreadPool(Harness.workers());
    private final ScheduledThreadPoolExecutor timers = new ScheduledThreadPoolExecutor(Harness.workers());

    public static void main(String[] args) {
        Harness.main(args, Map.of(
            "timers", () -> Harness.measure(new Compose()::scheduleAndCancel, Harness.param("jobs", 1_000_000)),
            "chain", () -> Harness.measure(new Compose()::chain, Harness.param("jobs", 100_000)),
            "fan-in", () -> Harness.measure(new Compose()::fanIn, Harness.param("jobs", 100_000)),
            "lateness", () -> new Compose().lateness()));
    }

    private double scheduleAndCancel(int count) {
        timers.setRemoveOnCancelPolicy(true);
        int[] delays = Harness.shuffled(count);
        int[] order = Harness.shuffled(count);
        Future<?>[] jobs = new Future<?>[count];
        long start = System.nanoTime();
        for (int i = 0; i < count; i++) {
            jobs[i] = timers.schedule(Pool.ECHO, HOUR_MS + delays[i], TimeUnit.MILLISECONDS);
        }
        for (int i : order) Harness.require(jobs[i].cancel(false), "a delayed job to be cancelled");
        double each = Harness.each(start, count);
        Harness.require(timers.getQueue().isEmpty(), "an empty queue");
        return each;
    }

    private double chain(int count) {
        int[] ran = {0};
        Function<Object, Object> link = value -> {
            ran[0]++;
            return value;
        };
        long start = System.nanoTime();
        CompletableFuture<Object> head = new CompletableFuture<>();
        CompletableFuture<Object> tail = head;
        for (int i = 0; i < count; i++) tail = tail.thenApplyAsync(link, pool);
        head.complete(Pool.RAN);
        tail.join();
        double each = Harness.each(start, count);
        Harness.require(ran[0] == count, "every link to run");
        return each;
    }

    private double fanIn(int count) throws Exception {
        CompletableFuture<?>[] parts = new CompletableFuture<?>[count];
        long start = System.nanoTime();
        for (int i = 0; i < count; i++) parts[i] = CompletableFuture.supplyAsync(() -> Pool.RAN, pool);
        CompletableFuture.allOf(parts).thenRunAsync(() -> {
            for (CompletableFuture<?> part : parts) Harness.require(part.getNow(null) == Pool.RAN, "each part");
        }, pool).join();
        return Harness.each(start, count);
    }

    /** The timers have threads of their own, beside the busy workers. */
    private long[] sampleLateness(int count, long gap) throws InterruptedException {
        long[] lateness = new long[count];
        CountDownLatch toFire = new CountDownLatch(count);
        long first = System.nanoTime() + 20 * gap;
        for (int i = 0; i < count; i++) {
            int sample = i;
            long due = first + i * gap + Harness.random((int) gap);
            timers.schedule(() -> {
                lateness[sample] = System.nanoTime() - due;
                toFire.countDown();
            }, due - System.nanoTime(), TimeUnit.NANOSECONDS);
        }
        toFire.await();
        return lateness;
    }

    private void lateness() throws Exception {
        timers.setCorePoolSize(1);
        Harness.warmUp(count -> sampleLateness(count, Harness.US).length, 1000);
        Work work = new Work();
        for (int i = 0; i < Harness.workers(); i++) pool.execute(() -> work.spin(60_000 * Harness.MS));
        Harness.reportLatency(sampleLateness(Harness.param("samples", 500), 2 * Harness.MS));
        work.stop();
    }
}
