package recorder;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;

/**
 * Plays jobs with real Java clients, many at once. The lab writes commands to standard input and
 * reads replies from standard output, one JSON object to a line. The end of input ends the process.
 */
public final class Recorder {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** The time at which each prepared job is to start, once the lab has named it. */
    private final Map<String, CompletableFuture<Long>> starts = new ConcurrentHashMap<>();

    /** Either a job to prepare, or the time at which to start it, in milliseconds since 1970. */
    record Command(String id, Job job, long start) { }

    /** A reply with neither result nor failure says that the job is ready to start. */
    record Reply(String id, Result result, String failure) { }

    private Recorder() { }

    public static void main(String[] args) throws IOException, ReflectiveOperationException {
        Brake.install();
        Runtime.getRuntime().addShutdownHook(new Thread(Workers::killAll));
        Recorder recorder = new Recorder();
        try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))) {
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                recorder.obey(JSON.readValue(line, Command.class));
            }
        } finally {
            Workers.killAll();
            // Suspended threads would hold up an ordinary exit.
            Runtime.getRuntime().halt(0);
        }
    }

    private void obey(Command command) {
        if (command.job() == null) {
            starts.remove(command.id()).complete(command.start());
            return;
        }
        CompletableFuture<Long> start = new CompletableFuture<>();
        starts.put(command.id(), start);
        new Thread(() -> play(command.id(), command.job(), start), command.id()).start();
    }

    private static void play(String id, Job job, CompletableFuture<Long> start) {
        try (Play play = new Play(job)) {
            play.prepare();
            reply(new Reply(id, null, null));
            reply(new Reply(id, play.run(start.get()), null));
        } catch (ExecutionException | InterruptedException | RuntimeException e) {
            reply(new Reply(id, null, e.toString()));
        }
    }

    private static void reply(Reply reply) {
        try {
            byte[] line = (JSON.writeValueAsString(reply) + "\n").getBytes(StandardCharsets.UTF_8);
            System.out.write(line);
            System.out.flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
