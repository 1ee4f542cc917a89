import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Those operations of operations/ that the JDK also has. */
final class Operations {
    /** How many calls are made of those that scan the queue. */
    private static final int FEW = 200;

    private final Pool pool = new Pool(Harness.workers());
    private final int[] priorities;
    private final int[] order;
    private final Pool.Job[] jobs;
    private final CountDownLatch gate = pool.closeGate();

    private interface Operation {
        double time(Operations scene) throws Exception;
    }

    private static final Map<String, Operation> OPERATIONS = Map.of(
        "submit", Operations::submit,
        "job", Operations::job,
        "get", Operations::get,
        "abort", Operations::abort,
        "set-priority", Operations::setPriority,
        "callback", Operations::callbacks,
        "promise", Operations::promises);

    private Operations(int count) throws InterruptedException {
        priorities = Harness.priorities(count);
        order = Harness.shuffled(count);
        jobs = new Pool.Job[count];
    }

    public static void main(String[] args) {
        Harness.main(args, Map.of("time", () -> {
            for (var entry : OPERATIONS.entrySet()) {
                if (!Harness.paramIs("of", entry.getKey())) continue;
                Harness.measure(count -> timeOnce(entry.getValue(), count), Harness.param("jobs", 100));
            }
        }));
    }

    private static double timeOnce(Operation operation, int count) throws Exception {
        Operations scene = new Operations(count);
        double each = operation.time(scene);
        scene.pool.getQueue().clear();
        scene.gate.countDown();
        scene.pool.shutdown();
        Harness.require(scene.pool.awaitTermination(1, TimeUnit.MINUTES), "the pool to end");
        return each;
    }

    private double submit() {
        long start = System.nanoTime();
        for (int i = 0; i < jobs.length; i++) jobs[i] = pool.submit(priorities[i], Pool.ECHO);
        return Harness.each(start, jobs.length);
    }

    private double job() throws Exception {
        long start = System.nanoTime();
        submit();
        gate.countDown();
        for (Pool.Job job : jobs) Pool.finishEcho(job);
        return Harness.each(start, jobs.length);
    }

    private double get() throws Exception {
        job();
        long start = System.nanoTime();
        for (int i : order) Pool.finishEcho(jobs[i]);
        return Harness.each(start, jobs.length);
    }

    private double abort() {
        submit();
        long start = System.nanoTime();
        for (Runnable job : pool.shutdownNow()) Harness.require(((Pool.Job) job).cancel(false), "a cancel");
        return Harness.each(start, jobs.length);
    }

    private double setPriority() {
        submit();
        int count = Math.min(FEW, jobs.length);
        long start = System.nanoTime();
        for (int i = 0; i < count; i++) {
            Harness.require(pool.remove(jobs[order[i]]), "a queued job");
            jobs[order[i]] = pool.submit(priorities[order[i]] ^ 1, Pool.ECHO);
        }
        return Harness.each(start, count);
    }

    private double callbacks() {
        int[] called = {0};
        Runnable callback = () -> called[0]++;
        CompletableFuture<Object> future = new CompletableFuture<>();
        long start = System.nanoTime();
        for (int i = 0; i < jobs.length; i++) future.thenRun(callback);
        future.complete(Pool.RAN);
        Harness.require(called[0] == jobs.length, "every callback");
        return Harness.each(start, jobs.length);
    }

    private double promises() throws Exception {
        @SuppressWarnings({"unchecked", "rawtypes"})
        CompletableFuture<Object>[] promises = new CompletableFuture[jobs.length];
        long start = System.nanoTime();
        for (int i = 0; i < promises.length; i++) promises[i] = new CompletableFuture<>();
        for (CompletableFuture<Object> promise : promises) promise.complete(Pool.RAN);
        for (CompletableFuture<Object> promise : promises) Pool.finishEcho(promise);
        return Harness.each(start, jobs.length);
    }
}
