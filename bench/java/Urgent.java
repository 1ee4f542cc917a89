import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/** The "start" workload of urgent/workloads.c, on the JDK. */
final class Urgent {
    private static final int URGENT = -10;
    private static final int BATCH = 10;

    private final Pool batchPool = new Pool(Harness.workers());
    private final Pool urgentPool = Harness.paramIs("relief", "pool") ? new Pool(1) : batchPool;

    public static void main(String[] args) {
        Harness.main(args, Map.of("start", () -> new Urgent().waitToStart()));
    }

    /** On Linux, Thread.setPriority does nothing by default. */
    private static Object becomeNice() throws Exception {
        String thread = Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName().toString();
        Process renice = new ProcessBuilder("renice", "-n", "19", "-p", thread).start();
        if (renice.waitFor() != 0) Harness.notOffered();
        return null;
    }

    private long[] sampleWaits(int count, int gap) throws Exception {
        long[] waits = new long[count];
        Pool.Job[] jobs = new Pool.Job[count];
        for (int i = 0; i < count; i++) {
            int sample = i;
            long submitted = Harness.sleepUntil(System.nanoTime() + gap / 2 + Harness.random(gap));
            jobs[i] = urgentPool.submit(URGENT, () -> {
                waits[sample] = System.nanoTime() - submitted;
                return Pool.RAN;
            });
        }
        for (Pool.Job job : jobs) Pool.finishEcho(job);
        return waits;
    }

    private void waitToStart() throws Exception {
        if (urgentPool != batchPool) batchPool.closeGate(Urgent::becomeNice).countDown();
        Harness.warmUp(count -> sampleWaits(count, 1).length, 100);
        Work work = new Work();
        long length = Harness.param("job_ms", 20) * Harness.MS;
        Pool.Job[] batch = new Pool.Job[500 * Harness.workers()];
        for (int i = 0; i < batch.length; i++) batch[i] = batchPool.submit(BATCH, () -> work.spin(length));
        Thread.sleep(50);
        int gap = Harness.param("gap_us", 1500) * (int) Harness.US;
        Harness.reportLatency(sampleWaits(Harness.param("samples", 400), gap));
        Harness.require(!batchPool.getQueue().isEmpty(), "the batch to outlast the measurement");
        work.stop();
        for (Pool.Job job : batch) Pool.finishEcho(job);
    }
}
