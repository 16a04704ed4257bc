package recorder;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Processes for the clients that do not run in a JVM. A few of each kind are kept ready, so that a
 * start does not include loading the client.
 */
final class Workers {
    private static final Map<String, List<String>> COMMANDS = Map.of(
        "librdkafka", List.of("python3", "consumer.py"),
        "kafkajs", List.of("node", "--single-threaded", "consumer.js"));
    private static final int SPARES = 12;
    private static final Map<String, BlockingQueue<Worker>> READY = new ConcurrentHashMap<>();

    /** A process that has loaded its client, and waits for its settings. */
    record Worker(Process process, BufferedReader output) { }

    private Workers() { }

    static boolean serve(String client) {
        return COMMANDS.containsKey(client);
    }

    /** The first call for a client waits until its spares are ready. */
    static void prepare(String client) {
        READY.computeIfAbsent(client, unused -> {
            BlockingQueue<Worker> spares = new LinkedBlockingQueue<>();
            while (spares.size() < SPARES) {
                spares.add(spawn(client));
            }
            return spares;
        });
    }

    static Worker take(String client) throws InterruptedException {
        BlockingQueue<Worker> spares = READY.get(client);
        new Thread(() -> spares.add(spawn(client))).start();
        return spares.take();
    }

    private static Worker spawn(String client) {
        ProcessBuilder builder = new ProcessBuilder(COMMANDS.get(client)).directory(new File(System.getProperty("lab.workers"), client));
        builder.environment().put("PYTHONPATH", "packages");
        try {
            Process process = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
            Worker worker = new Worker(process, process.inputReader());
            if (worker.output().readLine() == null) {
                throw new IOException("the worker for " + client + " ended before it was ready");
            }
            return worker;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A worker ends with its input, but not while it is frozen. */
    static void killAll() {
        ProcessHandle.current().children().forEach(ProcessHandle::destroyForcibly);
    }
}
