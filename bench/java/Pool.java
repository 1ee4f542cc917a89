import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** ThreadPoolExecutor over PriorityBlockingQueue, with one allocation for a job and its future. */
final class Pool extends ThreadPoolExecutor {
    private static final int GATE_PRIORITY = -100;
    static final Object RAN = new Object();

    /** The empty job. */
    static final Callable<Object> ECHO = () -> RAN;

    private final AtomicLong submitted = new AtomicLong();

    static final class Job extends FutureTask<Object> implements Comparable<Job> {
        private final int priority;
        private final long sequence;

        Job(Callable<Object> body, int priority, long sequence) {
            super(body);
            this.priority = priority;
            this.sequence = sequence;
        }

        @Override
        public int compareTo(Job other) {
            return priority != other.priority ? Integer.compare(priority, other.priority)
                                              : Long.compare(sequence, other.sequence);
        }
    }

    /** A job with no future. A pool holds these or Jobs, never both. */
    private record Post(Runnable body, int priority, long sequence) implements Runnable, Comparable<Post> {
        @Override
        public void run() {
            body.run();
        }

        @Override
        public int compareTo(Post other) {
            return priority != other.priority ? Integer.compare(priority, other.priority)
                                              : Long.compare(sequence, other.sequence);
        }
    }

    Pool(int workers) {
        super(workers, workers, 0, TimeUnit.SECONDS, new PriorityBlockingQueue<>());
        prestartAllCoreThreads();
    }

    Job submit(int priority, Callable<Object> body) {
        Job job = new Job(body, priority, submitted.getAndIncrement());
        execute(job);
        return job;
    }

    void post(int priority, Runnable body) {
        execute(new Post(body, priority, submitted.getAndIncrement()));
    }

    static void finishEcho(Future<Object> job) throws Exception {
        Harness.require(job.get() == RAN, "each job's result");
    }

    CountDownLatch closeGate() throws InterruptedException {
        return closeGate(ECHO);
    }

    /** Has every worker call `first`, and holds it until the returned latch is counted down. */
    CountDownLatch closeGate(Callable<Object> first) throws InterruptedException {
        CountDownLatch arrived = new CountDownLatch(getCorePoolSize());
        CountDownLatch gate = new CountDownLatch(1);
        for (int i = 0; i < getCorePoolSize(); i++) {
            submit(GATE_PRIORITY, () -> {
                first.call();
                arrived.countDown();
                gate.await();
                return null;
            });
        }
        arrived.await();
        return gate;
    }
}
