import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.lang.ref.Reference;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** The workloads of core/workloads.c, on the JDK. */
final class Core {
    private static final long TIMED = 250 * Harness.MS;
    private static final long WARM_UP_PASS = 50 * Harness.MS;
    private static final int BURST_PATTERNS = 32;

    private final Pool pool = new Pool(Harness.workers());

    public static void main(String[] args) {
        Harness.main(args, Map.of(
            "burst", () -> new Core().burst(),
            "backlog", () -> Harness.measure(new Core()::backlog, Harness.param("jobs", 1_000_000)),
            "memory", () -> new Core().memory(),
            "cancel", () -> Harness.measure(new Core()::cancel, Harness.param("jobs", 1_000_000)),
            "round-trip", () -> new Core().roundTrip(),
            "paced", () -> new Core().paced()));
    }

    private void submitAll(int[] priorities, int from, Pool.Job[] jobs) {
        for (int i = 0; i < jobs.length; i++) jobs[i] = pool.submit(priorities[from + i], Pool.ECHO);
    }

    private static void finishAll(Pool.Job[] jobs) throws Exception {
        for (Pool.Job job : jobs) Pool.finishEcho(job);
    }

    private long submitBursts(int[] priorities, long until) throws Exception {
        Pool.Job[] jobs = new Pool.Job[priorities.length / BURST_PATTERNS];
        int bursts = 0;
        do {
            submitAll(priorities, bursts++ % BURST_PATTERNS * jobs.length, jobs);
            finishAll(jobs);
        } while (System.nanoTime() < until);
        return (long) bursts * jobs.length;
    }

    private double runSubmitters(int[] priorities, long duration) throws Exception {
        int count = Harness.param("submitters", 1);
        ExecutorService threads = Executors.newFixedThreadPool(count);
        long start = System.nanoTime();
        Callable<Long> submitter = () -> submitBursts(priorities, start + duration);
        long jobs = 0;
        for (Future<Long> done : threads.invokeAll(Collections.nCopies(count, submitter))) jobs += done.get();
        threads.shutdown();
        return Harness.each(start, jobs);
    }

    private void burst() throws Exception {
        int[] priorities = Harness.priorities(BURST_PATTERNS * Harness.param("jobs", 1000));
        Harness.warmUp(unused -> runSubmitters(priorities, WARM_UP_PASS), 0);
        Harness.report("ns", runSubmitters(priorities, TIMED));
    }

    private double backlog(int count) throws Exception {
        int[] priorities = Harness.priorities(count);
        Pool.Job[] jobs = new Pool.Job[count];
        CountDownLatch gate = pool.closeGate();
        long start = System.nanoTime();
        submitAll(priorities, 0, jobs);
        gate.countDown();
        finishAll(jobs);
        return Harness.each(start, count);
    }

    private static long liveBytes() {
        System.gc();
        return ManagementFactory.getMemoryPoolMXBeans().stream()
            .filter(space -> space.getCollectionUsage() != null)
            .mapToLong(space -> space.getCollectionUsage().getUsed())
            .sum();
    }

    /** Counts live objects only: the collector's spare room is free of charge. */
    private void memory() throws Exception {
        int count = Harness.param("jobs", 1_000_000);
        int[] priorities = Harness.priorities(count);
        Pool.Job[] jobs = new Pool.Job[count];
        CountDownLatch gate = pool.closeGate();
        long before = liveBytes();
        submitAll(priorities, 0, jobs);
        Harness.report("bytes", (double) (liveBytes() - before) / count);
        gate.countDown();
        finishAll(jobs);
        Reference.reachabilityFence(priorities);
    }

    /** A cancelled FutureTask stays queued, and remove() is linear, so one sweep follows all the cancels. */
    private double cancel(int count) throws Exception {
        int[] priorities = Harness.priorities(count);
        int[] order = Harness.shuffled(count);
        Pool.Job[] jobs = new Pool.Job[count];
        CountDownLatch gate = pool.closeGate();
        for (int i = 0; i < count; i++) jobs[order[i]] = pool.submit(priorities[i], Pool.ECHO);
        long start = System.nanoTime();
        for (Pool.Job job : jobs) Harness.require(job.cancel(false), "a queued job to be cancelled");
        if (Harness.paramIs("sweep", "queue")) pool.getQueue().removeIf(job -> ((Pool.Job) job).isCancelled());
        else pool.purge();
        double each = Harness.each(start, count);
        Harness.require(pool.getQueue().isEmpty(), "an empty queue");
        gate.countDown();
        return each;
    }

    private double roundTripsFor(long duration) throws Exception {
        long start = System.nanoTime();
        long count = 0;
        while (System.nanoTime() < start + duration) {
            for (int i = 0; i < 64; i++, count++) Pool.finishEcho(pool.submit(0, Pool.ECHO));
        }
        return Harness.each(start, count);
    }

    private void roundTrip() throws Exception {
        Harness.warmUp(unused -> roundTripsFor(WARM_UP_PASS), 0);
        Harness.report("ns", roundTripsFor(TIMED));
    }

    /** Leaves out the compiler's and the collector's threads. */
    private static long cpuTime() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return Arrays.stream(threads.getAllThreadIds()).map(threads::getThreadCpuTime).sum();
    }

    private void paced() throws Exception {
        long[] waits = new long[400];
        cpuTime();
        Harness.warmUp(unused -> roundTripsFor(WARM_UP_PASS), 0);
        long cpuBefore = cpuTime();
        for (int i = 0; i < waits.length; i++) {
            long start = Harness.sleepUntil(System.nanoTime() + Harness.MS);
            Pool.finishEcho(pool.submit(0, Pool.ECHO));
            waits[i] = System.nanoTime() - start;
        }
        Harness.report("cpu", (double) (cpuTime() - cpuBefore) / waits.length / Harness.US);
        Harness.reportLatency(waits);
    }
}
