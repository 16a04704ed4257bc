package recorder;

import java.util.Collection;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.SubscriptionPattern;
import org.apache.kafka.common.TopicPartition;

/** The calls by which an application chooses what its consumer reads: subscribe, seek, pause and resume. */
final class Steering {
    /** A partition stays paused while there is any reason for it. */
    enum Reason { STEP, RETRY, PRESSURE }

    final Consumer<String, byte[]> consumer;

    private final ConsumerRebalanceListener listener;
    private final Map<Reason, Set<TopicPartition>> paused = new EnumMap<>(Reason.class);

    Steering(Consumer<String, byte[]> consumer, ConsumerRebalanceListener listener) {
        this.consumer = consumer;
        this.listener = listener;
        for (Reason reason : Reason.values()) {
            paused.put(reason, new HashSet<>());
        }
    }

    void perform(Job.Step step) {
        switch (step.verb()) {
            case "subscribe" -> subscribe(step.subscription());
            case "seek" -> seek(step);
            case "pause" -> pause(Reason.STEP, consumer.assignment());
            case "resume" -> resume(Reason.STEP, consumer.assignment());
            default -> throw new IllegalArgumentException("no such step: " + step.verb());
        }
    }

    void subscribe(Job.Subscription to) {
        if (to.assign() != null) {
            consumer.assign(to.assign().stream().map(Job.Partition::toKafka).toList());
        } else if (to.serverPattern() != null) {
            consumer.subscribe(new SubscriptionPattern(to.serverPattern()), listener);
        } else if (to.pattern() != null) {
            consumer.subscribe(Pattern.compile(to.pattern()), listener);
        } else {
            consumer.subscribe(to.topics(), listener);
        }
    }

    private void seek(Job.Step step) {
        for (TopicPartition partition : consumer.assignment()) {
            if (step.partitions() != null && !step.partitions().contains(Job.Partition.of(partition))) {
                continue;
            }
            if (step.offset() == Job.Step.EARLIEST) {
                consumer.seekToBeginning(List.of(partition));
            } else if (step.offset() == Job.Step.LATEST) {
                consumer.seekToEnd(List.of(partition));
            } else {
                consumer.seek(partition, step.offset());
            }
        }
    }

    void pause(Reason reason, Collection<TopicPartition> partitions) {
        List<TopicPartition> fresh = partitions.stream().filter(p -> !isPaused(p)).toList();
        paused.get(reason).addAll(partitions);
        if (!fresh.isEmpty()) {
            consumer.pause(fresh);
        }
    }

    void resume(Reason reason, Collection<TopicPartition> partitions) {
        List<TopicPartition> ended = partitions.stream().filter(paused.get(reason)::contains).toList();
        ended.forEach(paused.get(reason)::remove);
        List<TopicPartition> free = ended.stream().filter(p -> !isPaused(p) && consumer.assignment().contains(p)).toList();
        if (!free.isEmpty()) {
            consumer.resume(free);
        }
    }

    /** Kafka forgets that a partition was paused when it is taken away. */
    void forget(Collection<TopicPartition> partitions) {
        paused.values().forEach(set -> set.removeAll(partitions));
    }

    private boolean isPaused(TopicPartition partition) {
        return paused.values().stream().anyMatch(set -> set.contains(partition));
    }
}
