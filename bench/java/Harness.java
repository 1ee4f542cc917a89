import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;

/** Parameters, inputs and figures, as harness/harness.h gives them to the native contenders. */
final class Harness {
    static final long US = 1_000;
    static final long MS = 1_000_000;

    private static final int EXIT_NOT_OFFERED = 77;
    private static final Map<String, String> PARAMETERS = new HashMap<>();
    private static final SplittableRandom RANDOM = new SplittableRandom(1);

    interface Workload {
        void run() throws Exception;
    }

    /** Does some jobs and returns the nanoseconds that each took. */
    interface Pass {
        double run(int jobs) throws Exception;
    }

    private Harness() {}

    static void main(String[] args, Map<String, Workload> workloads) {
        String name = "";
        for (String word : args) {
            String[] pair = word.split("=", 2);
            if (pair.length == 2) PARAMETERS.put(pair[0], pair[1]);
            else name = word;
        }
        try {
            workloads.getOrDefault(name, Harness::notOffered).run();
        } catch (Exception failure) {
            failure.printStackTrace();
            System.exit(1);
        }
        System.exit(0);
    }

    static void notOffered() {
        System.exit(EXIT_NOT_OFFERED);
    }

    static int param(String key, int fallback) {
        return PARAMETERS.containsKey(key) ? Integer.parseInt(PARAMETERS.get(key)) : fallback;
    }

    static boolean paramIs(String key, String value) {
        return value.equals(PARAMETERS.get(key));
    }

    static int workers() {
        return param("workers", Math.max(2, Runtime.getRuntime().availableProcessors()));
    }

    static void require(boolean holds, String expectation) {
        if (!holds) throw new IllegalStateException("expected " + expectation);
    }

    static void report(String figure, double value) {
        System.out.println(figure + " " + value);
    }

    /** Sorts the samples. */
    static double median(long[] samples) {
        Arrays.sort(samples);
        return samples[samples.length / 2];
    }

    static void reportLatency(long[] samples) {
        report("p50", median(samples) / US);
        report("p99", (double) samples[samples.length * 99 / 100] / US);
        report("max", (double) samples[samples.length - 1] / US);
    }

    static double each(long start, long count) {
        return (double) (System.nanoTime() - start) / count;
    }

    /** Repeats passes of modest size until the optimising compiler has had its time, then empties the heap. */
    static void warmUp(Pass pass, int jobs) throws Exception {
        long until = System.nanoTime() + param("warm_ms", 1200) * MS;
        while (System.nanoTime() < until) pass.run(Math.min(jobs, 100_000));
        System.gc();
    }

    /** Warms up, then reports one pass at full size. */
    static void measure(Pass pass, int jobs) throws Exception {
        warmUp(pass, jobs);
        report("ns", pass.run(jobs));
    }

    /** Returns the time on waking. */
    static long sleepUntil(long time) {
        long now;
        while ((now = System.nanoTime()) < time) LockSupport.parkNanos(time - now);
        return now;
    }

    static int random(int bound) {
        return RANDOM.nextInt(bound);
    }

    static int[] shuffled(int count) {
        int[] numbers = new int[count];
        for (int i = 0; i < count; i++) {
            int other = random(i + 1);
            numbers[i] = numbers[other];
            numbers[other] = i;
        }
        return numbers;
    }

    static int[] priorities(int count) {
        int[] priorities = new int[count];
        switch (PARAMETERS.getOrDefault("priorities", "1")) {
            case "distinct" -> priorities = shuffled(count);
            case "rising" -> Arrays.setAll(priorities, i -> i);
            case "falling" -> Arrays.setAll(priorities, i -> count - i);
            case "colliding" -> Arrays.setAll(priorities, i -> random(100) << 16);
            default -> {
                int levels = param("priorities", 1);
                Arrays.setAll(priorities, i -> random(levels));
            }
        }
        return priorities;
    }
}
