package recorder;

import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.springframework.kafka.listener.AcknowledgingMessageListener;
import org.springframework.kafka.listener.BatchAcknowledgingMessageListener;
import org.springframework.kafka.listener.BatchListenerFailedException;
import org.springframework.kafka.support.Acknowledgment;
import org.springframework.kafka.support.serializer.DeserializationException;

/** What a method with @KafkaListener does: the work, and then acknowledge() if the ack mode gives it that. */
final class SpringListener {
    private final Stage stage;
    private final Job.Settings settings;
    private final Work work;

    SpringListener(Stage stage, Job.Settings settings, Work work) {
        this.stage = stage;
        this.settings = settings;
        this.work = work;
    }

    Object forContainer() {
        if (settings.spring().batch()) {
            return (BatchAcknowledgingMessageListener<String, byte[]>) this::onBatch;
        }
        return (AcknowledgingMessageListener<String, byte[]>) this::onRecord;
    }

    private void onRecord(ConsumerRecord<String, byte[]> record, Acknowledgment acknowledgment) {
        process(record);
        acknowledge(acknowledgment);
    }

    private void onBatch(List<ConsumerRecord<String, byte[]>> records, Acknowledgment acknowledgment) {
        for (ConsumerRecord<String, byte[]> record : records) {
            try {
                process(record);
            } catch (RuntimeException e) {
                throw settings.spring().namesRecord() ? new BatchListenerFailedException("failed", e, record) : e;
            }
        }
        acknowledge(acknowledgment);
    }

    @SuppressWarnings("PMD.AvoidThrowingRawExceptionTypes")
    private void process(ConsumerRecord<String, byte[]> record) {
        ListenerThread thread = ListenerThread.current();
        thread.hang();
        if (record.value() == null) {
            throw new DeserializationException("poison", new byte[0], false, null);
        }
        work.await(record, stage.clock.now());
        if (stage.isOver()) {
            return;
        }
        if (work.fails(record)) {
            RuntimeException failure = new RuntimeException("the work failed");
            if ("crash".equals(settings.onError())) {
                thread.report(failure);
            }
            throw failure;
        }
        Brake.noteRecord();
        stage.journal.completed(thread.name, record);
    }

    private void acknowledge(Acknowledgment acknowledgment) {
        if (acknowledgment != null && !settings.spring().forgetful()) {
            acknowledgment.acknowledge();
        }
    }
}
