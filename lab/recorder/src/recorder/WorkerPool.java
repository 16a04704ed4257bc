package recorder;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * The models that keep polling while workers run, with on-revoke: drain. Records that must keep
 * their order share a lane, and a lane has one record in progress at a time.
 */
final class WorkerPool {
    private final Clock clock;
    private final Administrator admin;
    private final Job.Settings settings;
    private final Work work;
    private final Steering steering;
    private final ExecutorService workers;
    private final Map<TopicPartition, Long> committed = new HashMap<>();
    private long nextCommit;
    /** Once closed, the pool has made its last commit, and positions are ahead of the work that it dropped. */
    private boolean closed;

    private final Lock lock = new ReentrantLock();
    private final Condition taskEnded = lock.newCondition();
    private final Map<Lane, Queue<Task>> lanes = new HashMap<>();
    private final Map<TopicPartition, NavigableMap<Long, Task>> unfinished = new HashMap<>();

    /** Each model fills in the fields that it keeps in order. */
    private record Lane(TopicPartition partition, Optional<String> key, long offset) { }

    /** A dropped task is never finished, so it keeps a commit from passing it. */
    private enum State { WAITING, RUNNING, DROPPED }

    private static final class Task {
        final ConsumerRecord<String, byte[]> record;
        State state = State.WAITING;

        Task(ConsumerRecord<String, byte[]> record) {
            this.record = record;
        }
    }

    WorkerPool(Stage stage, Job.Settings settings, Work work, Steering steering) {
        this.clock = stage.clock;
        this.admin = stage.admin;
        this.settings = settings;
        this.work = work;
        this.steering = steering;
        workers = Executors.newFixedThreadPool(settings.workers());
        nextCommit = clock.now() + settings.commitInterval();
    }

    private Lane laneOf(ConsumerRecord<String, byte[]> record) {
        TopicPartition partition = Work.partitionOf(record);
        return switch (settings.model()) {
            case "partitions" -> new Lane(partition, Optional.empty(), 0);
            case "partition-keys" -> new Lane(partition, Optional.ofNullable(record.key()), 0);
            case "keys" -> new Lane(null, Optional.ofNullable(record.key()), 0);
            default -> new Lane(partition, Optional.empty(), record.offset());
        };
    }

    private NavigableMap<Long, Task> tasksOf(TopicPartition partition) {
        return unfinished.computeIfAbsent(partition, unused -> new TreeMap<>());
    }

    private void locked(Runnable body) {
        lock.lock();
        try {
            body.run();
        } finally {
            lock.unlock();
        }
    }

    void submit(ConsumerRecords<String, byte[]> batch) {
        locked(() -> batch.forEach(this::enter));
    }

    private void enter(ConsumerRecord<String, byte[]> record) {
        Task task = new Task(record);
        tasksOf(Work.partitionOf(record)).put(record.offset(), task);
        Queue<Task> lane = lanes.computeIfAbsent(laneOf(record), unused -> new ArrayDeque<>());
        lane.add(task);
        if (lane.size() == 1) {
            workers.execute(() -> run(task));
        }
    }

    private void run(Task task) {
        locked(() -> {
            if (task.state == State.WAITING) {
                task.state = State.RUNNING;
            }
        });
        if (task.state == State.RUNNING) {
            work.await(task.record, clock.now());
        }
        locked(() -> leave(task));
    }

    private void leave(Task task) {
        if (task.state == State.RUNNING) {
            work.complete(task.record);
            tasksOf(Work.partitionOf(task.record)).remove(task.record.offset());
        }
        Queue<Task> lane = lanes.get(laneOf(task.record));
        lane.remove();
        if (lane.isEmpty()) {
            lanes.remove(laneOf(task.record));
        } else if (!workers.isShutdown()) {
            Task next = lane.element();
            workers.execute(() -> run(next));
        }
        taskEnded.signalAll();
    }

    /** Pauses every partition while the pool is full, and any that has its even share of the limit. */
    void throttle() {
        locked(() -> {
            Set<TopicPartition> held = steering.consumer.assignment();
            boolean full = unfinished.values().stream().mapToInt(Map::size).sum() >= settings.maxInFlight();
            for (TopicPartition partition : held) {
                boolean hasShare = !"unordered".equals(settings.model())
                    && (long) tasksOf(partition).size() * held.size() >= settings.maxInFlight();
                if (full || hasShare) {
                    steering.pause(Steering.Reason.PRESSURE, List.of(partition));
                } else {
                    steering.resume(Steering.Reason.PRESSURE, List.of(partition));
                }
            }
        });
    }

    /** What commit: completed has to commit now, if its interval is up. */
    Map<TopicPartition, OffsetAndMetadata> dueCommit() {
        if (clock.now() < nextCommit) {
            return Map.of();
        }
        while (nextCommit <= clock.now()) {
            nextCommit += settings.commitInterval();
        }
        return owed(steering.consumer.assignment());
    }

    /** The lowest unfinished offset of each partition, where that has moved. */
    private Map<TopicPartition, OffsetAndMetadata> owed(Collection<TopicPartition> partitions) {
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        if (closed || !"completed".equals(settings.commit())) {
            return offsets;
        }
        locked(() -> partitions.forEach(p -> {
            Optional<Long> lowest = tasksOf(p).isEmpty() ? position(p) : Optional.of(tasksOf(p).firstKey());
            lowest.filter(offset -> !offset.equals(committed.get(p))).ifPresent(offset -> offsets.put(p, new OffsetAndMetadata(offset)));
        }));
        return offsets;
    }

    private Optional<Long> position(TopicPartition partition) {
        try {
            return Optional.of(steering.consumer.position(partition, Duration.ZERO));
        } catch (KafkaException unknown) {
            return Optional.empty();
        }
    }

    /** Learns where new partitions were committed. It asks from outside, so that the consumer sends nothing extra. */
    void take(Collection<TopicPartition> partitions) {
        try {
            for (Job.Offset commit : admin.committed(settings.consumer().get("group.id"))) {
                if (partitions.contains(commit.partition().toKafka())) {
                    committed.put(commit.partition().toKafka(), commit.offset());
                }
            }
        } catch (ExecutionException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
        throttle();
    }

    void committed(Map<TopicPartition, OffsetAndMetadata> offsets) {
        offsets.forEach((partition, commit) -> committed.put(partition, commit.offset()));
    }

    /**
     * Waits for the records in progress, and returns the commit that is owed. Records that have not
     * begun are left to the next owner, unless a commit may have passed them already.
     */
    Map<TopicPartition, OffsetAndMetadata> drain(Collection<TopicPartition> partitions) {
        locked(() -> {
            if ("completed".equals(settings.commit()) || "never".equals(settings.commit())) {
                tasksOn(partitions).stream().filter(t -> t.state == State.WAITING).forEach(t -> t.state = State.DROPPED);
            }
            while (tasksOn(partitions).stream().anyMatch(t -> t.state != State.DROPPED)) {
                taskEnded.awaitUninterruptibly();
            }
        });
        return owed(partitions);
    }

    void abandon(Collection<TopicPartition> partitions) {
        locked(() -> {
            tasksOn(partitions).forEach(t -> t.state = State.DROPPED);
            unfinished.keySet().removeAll(partitions);
            committed.keySet().removeAll(partitions);
        });
    }

    /** Drains every partition, and returns the commit that is owed. */
    Map<TopicPartition, OffsetAndMetadata> close() {
        Set<TopicPartition> held = steering.consumer.assignment();
        Map<TopicPartition, OffsetAndMetadata> owed = drain(held);
        abandon(held);
        closed = true;
        locked(workers::shutdown);
        return owed;
    }

    private List<Task> tasksOn(Collection<TopicPartition> partitions) {
        return partitions.stream().flatMap(p -> tasksOf(p).values().stream()).toList();
    }
}
