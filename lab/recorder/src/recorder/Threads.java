package recorder;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;

/**
 * The threads of one application, with those that its clients start. Suspending them stands for a
 * crash or a freeze of its process, which is far cheaper than a JVM for each consumer. Java 20 took
 * suspension away, so the recorder needs 17, 18 or 19.
 */
@SuppressWarnings({"removal", "PMD.AvoidThreadGroup"})
final class Threads {
    private static final ThreadMXBean JVM = ManagementFactory.getThreadMXBean();
    private static final int ATTEMPTS = 20;
    private static final long BACKOFF_NANOS = 500_000;

    private final ThreadGroup group;
    private boolean suspended;

    Threads(String name) {
        group = new ThreadGroup(name);
    }

    void start(Runnable body) {
        new Thread(group, body, "main").start();
    }

    /** A thread caught running may hold a lock that the whole JVM shares, so it gets a moment to reach a wait. */
    void suspend() {
        if (suspended) {
            return;
        }
        suspended = true;
        group.suspend();
        for (int attempt = 0; attempt < ATTEMPTS && anyRunning(); attempt++) {
            group.resume();
            LockSupport.parkNanos(BACKOFF_NANOS);
            group.suspend();
        }
    }

    void resume() {
        suspended = false;
        group.resume();
    }

    private boolean anyRunning() {
        Thread[] threads = new Thread[group.activeCount() + 1];
        int count = group.enumerate(threads);
        return Arrays.stream(threads, 0, count).map(t -> JVM.getThreadInfo(t.getId())).anyMatch(Threads::isRunning);
    }

    private static boolean isRunning(ThreadInfo thread) {
        return thread != null && thread.getThreadState() == Thread.State.RUNNABLE && !thread.isInNative();
    }
}
