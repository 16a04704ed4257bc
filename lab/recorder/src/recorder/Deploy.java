package recorder;

import java.util.Iterator;
import java.util.function.Function;

/** A roll step in progress: it restarts consumers a few at a time. */
final class Deploy {
    private final Stage stage;
    private final Job.Roll roll;
    private final Function<String, Supervisor> supervisors;
    private final Iterator<Job.Settings> waiting;
    private int restarting;

    Deploy(Stage stage, Job.Roll roll, Function<String, Supervisor> supervisors) {
        this.stage = stage;
        this.roll = roll;
        this.supervisors = supervisors;
        waiting = roll.consumers().iterator();
    }

    long down() {
        return roll.down();
    }

    void nextBatch() {
        while (restarting < roll.batch() && waiting.hasNext()) {
            Job.Settings settings = waiting.next();
            Supervisor consumer = supervisors.apply(settings.name());
            consumer.configure(settings);
            if (consumer.isDeployable()) {
                restarting++;
                consumer.redeploy(this, roll.kill());
            }
        }
    }

    void turnEnded() {
        restarting--;
        if (restarting == 0 && waiting.hasNext()) {
            stage.after(roll.pause(), this::nextBatch);
        }
    }
}
