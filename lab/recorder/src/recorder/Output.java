package recorder;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** An application's producer, if it has one: its results and its transactions. */
final class Output {
    private final Job.Settings settings;
    private final java.util.function.Consumer<Throwable> report;
    /** The kind of the last exception that was reported in this transaction. */
    private final AtomicReference<Class<?>> reported = new AtomicReference<>();
    private Producer<String, byte[]> producer;

    Output(Job.Settings settings, java.util.function.Consumer<Throwable> report) {
        this.settings = settings;
        this.report = report;
    }

    void open() {
        if (settings.producer() == null) {
            return;
        }
        producer = new KafkaProducer<>(Clients.properties(settings.producer()), new StringSerializer(), new ByteArraySerializer());
        if (settings.producer().containsKey("transactional.id")) {
            producer.initTransactions();
        }
    }

    void send(ConsumerRecord<String, byte[]> input) {
        if (settings.output() == null) {
            return;
        }
        producer.send(new ProducerRecord<>(settings.output(), input.key(), input.value()), (ack, failure) -> {
            if (failure != null && reported.get() == null) {
                reportOnce(failure);
            }
        });
    }

    void flush() {
        if (producer != null) {
            producer.flush();
        }
    }

    void close() {
        if (producer != null) {
            producer.close();
        }
    }

    /** One failure can reach both a write's callback and the next call. */
    void reportOnce(Exception e) {
        Class<?> kind = Journal.cause(e).getClass();
        if (!kind.equals(reported.getAndSet(kind))) {
            report.accept(e);
        }
    }

    /**
     * Makes one transaction of a batch. Being fenced is fatal. After any other failure the application
     * seeks back, having aborted if the group has moved on, or else started a new producer.
     */
    void transact(Consumer<String, byte[]> consumer, ConsumerRecords<String, byte[]> batch, Runnable process) {
        try {
            reported.set(null);
            producer.beginTransaction();
            process.run();
            producer.sendOffsetsToTransaction(batch.nextOffsets(), consumer.groupMetadata());
            producer.commitTransaction();
        } catch (KafkaException e) {
            Throwable cause = Journal.cause(e);
            if (cause instanceof ProducerFencedException || cause instanceof FencedInstanceIdException) {
                throw e;
            }
            reportOnce(e);
            if (cause instanceof CommitFailedException) {
                producer.abortTransaction();
            } else {
                producer.close(Duration.ZERO);
                open();
            }
            batch.partitions().forEach(p -> consumer.seek(p, batch.records(p).get(0).offset()));
        }
    }

    /** The records that a read_committed reader finds, which leaves out markers and aborted results. */
    static List<Job.Offset> readCommitted(String bootstrap, List<TopicPartition> partitions) {
        Map<String, Object> properties = Clients.properties(Map.of(
            "bootstrap.servers", bootstrap, "isolation.level", "read_committed", "auto.offset.reset", "earliest"));
        List<Job.Offset> found = new ArrayList<>();
        try (Consumer<String, byte[]> reader = new KafkaConsumer<>(properties, new StringDeserializer(), new ByteArrayDeserializer())) {
            reader.assign(partitions);
            Map<TopicPartition, Long> ends = reader.endOffsets(partitions);
            while (partitions.stream().anyMatch(p -> reader.position(p) < ends.get(p))) {
                reader.poll(Duration.ofMillis(100)).forEach(r -> found.add(new Job.Offset(Job.Partition.of(Work.partitionOf(r)), r.offset())));
            }
        }
        return found;
    }
}
