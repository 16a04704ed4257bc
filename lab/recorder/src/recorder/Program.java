package recorder;

/** One process of one consumer, whichever its client, as a supervisor sees it. */
interface Program {
    static Program of(Stage stage, Job.Settings settings) {
        return switch (settings.client()) {
            case "spring" -> new SpringApplication(stage, settings);
            default -> new Application(stage, settings);
        };
    }

    Job.Settings settings();

    void start(Runnable onExit);

    void stop();

    boolean isClosing();

    void stall(long length);

    /** Has the application take a step before its next poll. */
    void request(Job.Step step);

    /** Holds all of its threads, for a crash or a freeze. */
    void suspend();

    void resume();

    void awaitExit();
}
