package recorder;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.MemberToRemove;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.admin.RemoveMembersFromConsumerGroupOptions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.RetriableException;

/** Does what an administrator does with Kafka's tools. */
final class Administrator implements AutoCloseable {
    private static final int LEADER_ATTEMPTS = 100;
    private static final long LEADER_BACKOFF = 100;

    private final Admin admin;
    private final Map<String, Integer> partitionCounts = new ConcurrentHashMap<>();

    Administrator(String bootstrap) {
        admin = Admin.create(Clients.properties(Map.of("bootstrap.servers", bootstrap, "retry.backoff.ms", "10")));
    }

    List<TopicPartition> partitionsOf(String topic) {
        return IntStream.range(0, partitionCounts.get(topic)).mapToObj(p -> new TopicPartition(topic, p)).toList();
    }

    void createTopics(List<Job.Topic> topics) throws ExecutionException, InterruptedException {
        List<NewTopic> wanted = new ArrayList<>();
        for (Job.Topic topic : topics) {
            Map<Integer, List<Integer>> replicas = new HashMap<>();
            topic.replicas().forEach(brokers -> replicas.put(replicas.size(), brokers));
            wanted.add(new NewTopic(topic.name(), replicas).configs(topic.config()));
            partitionCounts.put(topic.name(), replicas.size());
        }
        admin.createTopics(wanted).all().get();
    }

    /** The brokers learn of a topic a moment after the controller has made it. */
    void awaitLeaders() throws ExecutionException, InterruptedException {
        List<TopicPartition> all = partitionCounts.keySet().stream().flatMap(t -> partitionsOf(t).stream()).toList();
        for (int attempt = 1; ; attempt++) {
            Thread.sleep(LEADER_BACKOFF);
            try {
                offsets(all, OffsetSpec.latest());
                return;
            } catch (ExecutionException e) {
                if (attempt == LEADER_ATTEMPTS || !(e.getCause() instanceof RetriableException)) {
                    throw e;
                }
            }
        }
    }

    void addPartitions(Job.Topic topic) throws ExecutionException, InterruptedException {
        int count = topic.replicas().size();
        List<List<Integer>> added = topic.replicas().subList(partitionCounts.get(topic.name()), count);
        admin.createPartitions(Map.of(topic.name(), NewPartitions.increaseTo(count, added))).all().get();
        partitionCounts.put(topic.name(), count);
    }

    void setUp(Job.Group group) throws ExecutionException, InterruptedException {
        List<AlterConfigOp> changes = new ArrayList<>();
        group.config().forEach((key, value) -> changes.add(new AlterConfigOp(new ConfigEntry(key, value), AlterConfigOp.OpType.SET)));
        if (!changes.isEmpty()) {
            admin.incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.GROUP, group.id()), changes)).all().get();
        }
        Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
        group.offsets().forEach(o -> offsets.put(o.partition().toKafka(), new OffsetAndMetadata(o.offset())));
        if (!offsets.isEmpty()) {
            admin.alterConsumerGroupOffsets(group.id(), offsets).all().get();
        }
    }

    void deleteRecords(String topic, long before) throws ExecutionException, InterruptedException {
        Map<TopicPartition, RecordsToDelete> cuts = new HashMap<>();
        partitionsOf(topic).forEach(p -> cuts.put(p, RecordsToDelete.beforeOffset(before)));
        admin.deleteRecords(cuts).all().get();
    }

    void resetOffsets(Job.Step step) throws ExecutionException, InterruptedException {
        List<TopicPartition> partitions = step.partitions() == null
            ? partitionsOf(step.topic().name())
            : step.partitions().stream().map(Job.Partition::toKafka).toList();
        OffsetSpec end = step.offset() == Job.Step.EARLIEST ? OffsetSpec.earliest() : OffsetSpec.latest();
        admin.alterConsumerGroupOffsets(step.group(), offsets(partitions, end)).all().get();
    }

    private Map<TopicPartition, OffsetAndMetadata> offsets(List<TopicPartition> partitions, OffsetSpec end)
            throws ExecutionException, InterruptedException {
        Map<TopicPartition, OffsetSpec> question = new HashMap<>();
        partitions.forEach(p -> question.put(p, end));
        Map<TopicPartition, OffsetAndMetadata> found = new HashMap<>();
        admin.listOffsets(question).all().get().forEach((p, answer) -> found.put(p, new OffsetAndMetadata(answer.offset())));
        return found;
    }

    void deleteGroup(String group) throws ExecutionException, InterruptedException {
        admin.deleteConsumerGroups(List.of(group)).all().get();
    }

    void removeMember(String group, String instance) throws ExecutionException, InterruptedException {
        admin.removeMembersFromConsumerGroup(group, new RemoveMembersFromConsumerGroupOptions(List.of(new MemberToRemove(instance))))
            .all().get();
    }

    List<Job.Offset> committed(String group) throws ExecutionException, InterruptedException {
        List<Job.Offset> found = new ArrayList<>();
        admin.listConsumerGroupOffsets(group).partitionsToOffsetAndMetadata().get().forEach((p, commit) -> {
            if (commit != null) {
                found.add(new Job.Offset(Job.Partition.of(p), commit.offset()));
            }
        });
        return found;
    }

    void ping(Runnable onReply) {
        admin.describeCluster().clusterId().whenComplete((id, failure) -> onReply.run());
    }

    /** Deletes the play's topics, so that a long hunt does not fill the broker. Kafka's own are shared, and stay. */
    @Override
    public void close() {
        admin.deleteTopics(partitionCounts.keySet().stream().filter(t -> !t.startsWith("__")).toList());
        admin.close(Duration.ofSeconds(10));
    }
}
