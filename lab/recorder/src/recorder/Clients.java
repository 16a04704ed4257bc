package recorder;

import java.util.HashMap;
import java.util.Map;

/** The properties that every client of the recorder shares. */
final class Clients {
    private Clients() { }

    /** Hundreds of clients live in one process, so they report no metrics. */
    static Map<String, Object> properties(Map<String, String> own) {
        Map<String, Object> all = new HashMap<>(own);
        all.put("enable.metrics.push", "false");
        all.put("metric.reporters", "");
        return all;
    }
}
