package recorder;

import java.nio.ByteBuffer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.SerializationException;

/** What an application does with one record: it waits for the record's time, and writes its result. */
final class Work {
    /** A sleep ends a little late. The next one makes up for that much, but not for a freeze or a stall. */
    private static final long MOST_DRIFT = 200;

    private final Stage stage;
    private final Job.Settings settings;
    private final Output output;

    Work(Stage stage, Job.Settings settings, Output output) {
        this.stage = stage;
        this.settings = settings;
        this.output = output;
    }

    static TopicPartition partitionOf(ConsumerRecord<?, ?> record) {
        return new TopicPartition(record.topic(), record.partition());
    }

    byte[] deserialize(String topic, byte[] value) {
        for (Job.Rule rule : settings.rules()) {
            ByteBuffer label = ByteBuffer.wrap(value);
            if (rule.poison() && rule.picks(new TopicPartition(topic, label.getInt()), label.getLong())) {
                throw new SerializationException("poison");
            }
        }
        return value;
    }

    /** Takes the time at which the thread became free, and returns the next such time. */
    long perform(ConsumerRecord<String, byte[]> record, long free) {
        long end = await(record, free);
        complete(record);
        return end;
    }

    long await(ConsumerRecord<String, byte[]> record, long free) {
        long now = stage.clock.now();
        long end = (now - free > MOST_DRIFT ? now : free) + timeOf(record);
        if (!stage.isOver()) {
            stage.clock.sleepUntil(end);
        }
        return end;
    }

    void complete(ConsumerRecord<String, byte[]> record) {
        if (!stage.isOver()) {
            Brake.noteRecord();
            stage.journal.completed(settings.name(), record);
            output.send(record);
        }
    }

    /** Says whether this attempt fails. Attempts are counted across the group. */
    boolean fails(ConsumerRecord<?, ?> record) {
        for (Job.Rule rule : settings.rules()) {
            if (rule.fails() != 0 && rule.picks(partitionOf(record), record.offset())) {
                String key = settings.consumer().get("group.id") + " " + partitionOf(record) + "@" + record.offset();
                return rule.fails() < 0 || stage.attempts.merge(key, 1, Integer::sum) <= rule.fails();
            }
        }
        return false;
    }

    private long timeOf(ConsumerRecord<?, ?> record) {
        for (Job.Rule rule : settings.rules()) {
            if (rule.time() > 0 && rule.picks(partitionOf(record), record.offset())) {
                return rule.time();
            }
        }
        return settings.time();
    }
}
