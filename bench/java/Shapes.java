import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The workloads of shapes/workloads.c, on the JDK. */
final class Shapes {
    private final Pool pool = new Pool(Harness.workers());
    private CountDownLatch toRun;

    public static void main(String[] args) {
        Harness.main(args, Map.of(
            "stream", () -> Harness.measure(new Shapes()::stream, Harness.param("jobs", 500_000)),
            "tree", () -> Harness.measure(new Shapes()::tree, (2 << Harness.param("height", 18)) - 1),
            "relay", () -> Harness.measure(new Shapes()::relay, Harness.param("jobs", 200_000)),
            "pools", Shapes::manyPools,
            "life", () -> Harness.measure(Shapes::lifeCycles, 400 / Harness.workers() + 10)));
    }

    private double time(int count, Runnable begin) throws InterruptedException {
        toRun = new CountDownLatch(count);
        long start = System.nanoTime();
        begin.run();
        toRun.await();
        return Harness.each(start, count);
    }

    private double stream(int count) throws InterruptedException {
        int[] priorities = Harness.priorities(count);
        Runnable countOff = () -> toRun.countDown();
        return time(count, () -> {
            for (int priority : priorities) pool.post(priority, countOff);
        });
    }

    private void branch(int height) {
        for (int child = 0; height > 0 && child < 2; child++) pool.post(height - 1, () -> branch(height - 1));
        toRun.countDown();
    }

    private double tree(int about) throws InterruptedException {
        int height = 31 - Integer.numberOfLeadingZeros(about);
        return time((2 << height) - 1, () -> pool.post(0, () -> branch(height)));
    }

    private void passOn(int left) {
        if (left > 0) pool.post(0, () -> passOn(left - 1));
        toRun.countDown();
    }

    private double relay(int count) throws InterruptedException {
        return time(count, () -> pool.post(0, () -> passOn(count - 1)));
    }

    private static double dealOut(Pool[] pools, int count) throws Exception {
        int[] priorities = Harness.priorities(100 * pools.length);
        Pool.Job[] jobs = new Pool.Job[priorities.length];
        long start = System.nanoTime();
        int done = 0;
        for (; done < count; done += jobs.length) {
            Arrays.setAll(jobs, i -> pools[i % pools.length].submit(priorities[i], Pool.ECHO));
            for (Pool.Job job : jobs) Pool.finishEcho(job);
        }
        return Harness.each(start, done);
    }

    private static void manyPools() throws Exception {
        Pool[] pools = new Pool[Harness.param("pools", 32)];
        Arrays.setAll(pools, i -> new Pool(Harness.workers()));
        Harness.measure(count -> dealOut(pools, count), 100_000);
    }

    private static double lifeCycles(int count) throws Exception {
        int workers = Harness.workers();
        long start = System.nanoTime();
        for (int i = 0; i < count; i++) {
            Pool brief = new Pool(workers);
            Pool.finishEcho(brief.submit(0, Pool.ECHO));
            brief.shutdown();
            Harness.require(brief.awaitTermination(1, TimeUnit.MINUTES), "a pool to end");
        }
        return Harness.each(start, count);
    }
}
