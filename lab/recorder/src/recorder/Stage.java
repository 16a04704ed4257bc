package recorder;

import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** What the parts of a play share: a clock, a journal, and the one thread on which steps and supervisors run. */
final class Stage {
    final Clock clock;
    final Journal journal;
    final Administrator admin;
    /** The start of the path of each consumer's log, or null to keep none. */
    final String logs;
    /** Counts the attempts at each record that fails at first. */
    final Map<String, Integer> attempts = new ConcurrentSkipListMap<>();

    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(1, new ThreadPoolExecutor.DiscardPolicy());
    private final CompletableFuture<Void> end = new CompletableFuture<>();

    /** Something to do on the stage's thread. */
    @FunctionalInterface
    interface Action {
        void run() throws ExecutionException, InterruptedException;
    }

    Stage(long start, String logs, Administrator admin) {
        this.clock = new Clock(start);
        this.journal = new Journal(clock);
        this.logs = logs;
        this.admin = admin;
        // A thread made on demand could land in an application's thread group, and be suspended with it.
        thread.prestartCoreThread();
    }

    /** An action that throws fails the play. */
    Future<?> at(long due, Action action) {
        return thread.schedule(() -> perform(due, action), clock.nanosUntil(due), TimeUnit.NANOSECONDS);
    }

    Future<?> after(long length, Action action) {
        return at(clock.now() + length, action);
    }

    private void perform(long due, Action action) {
        if (isOver()) {
            return;
        }
        journal.waitedSince(due);
        try {
            action.run();
        } catch (ExecutionException | InterruptedException | RuntimeException e) {
            fail(e);
        }
    }

    boolean isOver() {
        return end.isDone();
    }

    void fail(Exception e) {
        end.completeExceptionally(e);
    }

    void finish() {
        end.complete(null);
    }

    void awaitEnd() throws ExecutionException, InterruptedException {
        try {
            end.get();
        } finally {
            thread.shutdownNow();
        }
    }
}
