package recorder;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;

/**
 * Starts, stops and restarts one consumer's processes, by the rules of internal/run/engine. A step
 * that cannot apply is ignored, as it is there. All but dismissal runs on the stage's thread.
 */
final class Supervisor {
    private final Stage stage;
    private final List<Program> everStarted = new CopyOnWriteArrayList<>();
    private Job.Settings settings;
    /** Null while no process is alive. */
    private Program running;
    private boolean wanted;
    private boolean startOnceClosed;
    private long thawsAt;
    private Future<?> restart = CompletableFuture.completedFuture(null);
    /** The deploy that is restarting this consumer, if any. */
    private Deploy deploy;

    Supervisor(Stage stage) {
        this.stage = stage;
    }

    void perform(Job.Step step) {
        switch (step.verb()) {
            case "configure" -> settings = step.settings();
            case "start" -> start();
            case "stop" -> stop();
            default -> {
                if (running != null) {
                    disturb(step);
                }
            }
        }
    }

    private void disturb(Job.Step step) {
        switch (step.verb()) {
            case "crash" -> crash();
            case "freeze" -> freeze(step.at() + step.length());
            case "stall" -> running.stall(step.length());
            default -> running.request(step);
        }
    }

    private void start() {
        if (running == null) {
            launch();
        } else if (running.isClosing()) {
            startOnceClosed = true;
            wanted = true;
        }
    }

    private void launch() {
        restart.cancel(false);
        Program started = Program.of(stage, settings);
        everStarted.add(started);
        running = started;
        wanted = true;
        thawsAt = 0;
        started.start(() -> stage.after(0, () -> exited(started)));
        leaveDeploy();
    }

    private void stop() {
        restart.cancel(false);
        wanted = false;
        startOnceClosed = false;
        leaveDeploy();
        if (running != null) {
            running.stop();
        }
    }

    private void crash() {
        running.kill();
        exited(running);
    }

    private void freeze(long until) {
        Program frozen = running;
        frozen.suspend();
        thawsAt = Math.max(thawsAt, until);
        stage.at(until, () -> {
            if (frozen.equals(running) && until == thawsAt) {
                frozen.resume();
            }
        });
    }

    private void exited(Program ended) {
        if (!ended.equals(running)) {
            return;
        }
        running = null;
        long restartAfter = ended.settings().restartAfter();
        if (startOnceClosed) {
            startOnceClosed = false;
            launch();
        } else if (deploy != null) {
            launchAfter(deploy.down());
        } else if (wanted && restartAfter > 0) {
            launchAfter(restartAfter);
        }
    }

    private void launchAfter(long length) {
        restart.cancel(false);
        restart = stage.after(length, this::launch);
    }

    /** A deploy replaces a consumer that has crashed or failed, but starts none that was meant to be off. */
    boolean isDeployable() {
        return wanted && deploy == null;
    }

    void configure(Job.Settings next) {
        settings = next;
    }

    void redeploy(Deploy by, boolean kill) {
        deploy = by;
        if (running == null) {
            launchAfter(by.down());
        } else if (kill) {
            crash();
        } else {
            running.stop();
        }
    }

    private void leaveDeploy() {
        if (deploy != null) {
            deploy.turnEnded();
            deploy = null;
        }
    }

    void kill() {
        if (running != null) {
            running.kill();
        }
    }

    /** Lets every process close once the play is over, the crashed ones too, so that their threads end. */
    void dismiss() {
        for (Program program : everStarted) {
            program.stop();
            program.resume();
        }
    }

    void awaitDismissed() {
        everStarted.forEach(Program::awaitExit);
    }
}
