package recorder;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * One process of a client that does not run in a JVM. It gets its settings and then its steps, and
 * tells what happens, one JSON object to a line. A crash is SIGKILL, and a freeze SIGSTOP.
 */
final class OutsideApplication implements Program {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Stage stage;
    private final Job.Settings settings;
    private final AtomicBoolean closing = new AtomicBoolean();
    private final CompletableFuture<Void> exit = new CompletableFuture<>();
    private Workers.Worker worker;

    /** The first line that a worker gets. Log is the file for the client's own log, or null. */
    record Start(Job.Settings settings, String log) { }

    /** Any later line. Step is null for a stop or a stall. */
    record Order(String verb, long length, Job.Step step) { }

    /** A line from the worker: a callback, an error, or with the kind "done" a record. Wall is in milliseconds since 1970. */
    record News(long wall, String kind, List<Job.Partition> partitions, int generation, String error, String message,
                Job.Offset record, long latency) { }

    OutsideApplication(Stage stage, Job.Settings settings) {
        this.stage = stage;
        this.settings = settings;
    }

    @Override
    public Job.Settings settings() {
        return settings;
    }

    @Override
    public void start(Runnable onExit) {
        long began = stage.clock.now();
        try {
            worker = Workers.take(settings.client());
        } catch (InterruptedException e) {
            stage.fail(e);
            return;
        }
        stage.journal.waitedSince(began);
        tell(new Start(settings, stage.logs == null ? null : stage.logs + settings.name() + ".log"));
        new Thread(() -> {
            listen();
            exit.complete(null);
            onExit.run();
        }).start();
    }

    private void listen() {
        try {
            for (String line = worker.output().readLine(); line != null; line = worker.output().readLine()) {
                News news = JSON.readValue(line, News.class);
                stage.journal.outside(settings.name(), stage.clock.now() - (System.currentTimeMillis() - news.wall()), news);
            }
        } catch (IOException e) {
            // Killing a process closes its output under the reader.
            if (!closing.get()) {
                stage.fail(e);
            }
        }
    }

    @SuppressWarnings("PMD.CloseResource")
    private void tell(Object what) {
        try {
            Writer input = worker.process().outputWriter();
            input.write(JSON.writeValueAsString(what) + "\n");
            input.flush();
        } catch (IOException e) {
            // It has just ended by itself, and its supervisor is about to hear of that.
            closing.set(true);
        }
    }

    @Override
    public void stop() {
        if (stage.isOver()) {
            kill();
        } else if (!closing.getAndSet(true)) {
            tell(new Order("stop", 0, null));
        }
    }

    @Override
    public boolean isClosing() {
        return closing.get();
    }

    @Override
    public void stall(long length) {
        tell(new Order("stall", length, null));
    }

    @Override
    public void request(Job.Step step) {
        tell(new Order(step.verb(), 0, step));
    }

    @Override
    public void kill() {
        closing.set(true);
        worker.process().destroyForcibly();
    }

    @Override
    public void suspend() {
        signal("STOP");
    }

    @Override
    public void resume() {
        signal("CONT");
    }

    private void signal(String name) {
        if (stage.isOver() || !worker.process().isAlive()) {
            return;
        }
        try {
            new ProcessBuilder("sh", "-c", "kill -" + name + " " + worker.process().pid()).start().waitFor();
        } catch (IOException | InterruptedException e) {
            stage.fail(e);
        }
    }

    @Override
    public void awaitExit() {
        exit.join();
    }
}
