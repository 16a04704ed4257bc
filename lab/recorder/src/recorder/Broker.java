package recorder;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import kafka.Kafka;
import kafka.tools.StorageTool;

/**
 * Runs one Kafka node, given its properties file and the cluster's id. The end of standard input
 * ends it, so that no broker outlives the lab.
 */
public final class Broker {
    private Broker() { }

    public static void main(String[] args) {
        Thread watcher = new Thread(Broker::haltAtEndOfInput);
        watcher.setDaemon(true);
        watcher.start();
        StorageTool.execute(new String[] {"format", "--ignore-formatted", "--config", args[0], "--cluster-id", args[1]}, System.out);
        Kafka.main(new String[] {args[0]});
    }

    private static void haltAtEndOfInput() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            Runtime.getRuntime().halt(1);
        }
    }
}
