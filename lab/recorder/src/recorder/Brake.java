package recorder;

import java.lang.reflect.Field;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.apache.kafka.common.utils.Time;

/**
 * Keeps one consumer's busy wait from delaying every other play. Kafka's clients spin in some states,
 * as when a heartbeat is due and the coordinator is out of reach, and a spinning thread takes a whole
 * core. Every such loop reads Kafka's clock, so an application that reads it without end, and
 * finishes no record, is made to pause for a moment now and then. The time that it reads is the true one.
 */
final class Brake implements Time {
    /** Readings that an application may make at full speed. An idle one needs about a thousand a second. */
    private static final long ALLOWANCE = 10_000;
    private static final long REFILL_PER_MILLISECOND = 4;
    private static final long REFILL_PER_RECORD = 500;
    private static final long PAUSE_NANOS = 2_000_000;

    /** For each application, the time at which its allowance will be whole again, counted in readings. */
    private static final ThreadLocal<AtomicLong> WHOLE_AT = new InheritableThreadLocal<>();

    private final Time system = SYSTEM;

    private Brake() { }

    /** A consumer takes no clock as an argument, so this replaces the constant that it uses. */
    static void install() throws ReflectiveOperationException {
        Class<?> type = Class.forName("sun.misc.Unsafe");
        Field instance = type.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Object unsafe = instance.get(null);
        Brake brake = new Brake();
        Field constant = Time.class.getField("SYSTEM");
        Object base = type.getMethod("staticFieldBase", Field.class).invoke(unsafe, constant);
        Object offset = type.getMethod("staticFieldOffset", Field.class).invoke(unsafe, constant);
        type.getMethod("putObject", Object.class, long.class, Object.class).invoke(unsafe, base, offset, brake);
    }

    /** Gives this thread, and those that it starts, an allowance to share. */
    static void fit() {
        WHOLE_AT.set(new AtomicLong());
    }

    static void noteRecord() {
        WHOLE_AT.get().addAndGet(-REFILL_PER_RECORD);
    }

    @Override
    public long milliseconds() {
        AtomicLong wholeAt = WHOLE_AT.get();
        if (wholeAt != null) {
            long now = system.milliseconds() * REFILL_PER_MILLISECOND;
            long used = wholeAt.updateAndGet(at -> Math.min(Math.max(at, now) + 1, now + ALLOWANCE + 1)) - now;
            if (used > ALLOWANCE) {
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
        return system.milliseconds();
    }

    @Override
    public long nanoseconds() {
        return system.nanoseconds();
    }

    @Override
    public void sleep(long ms) {
        system.sleep(ms);
    }

    @Override
    public void waitObject(Object monitor, Supplier<Boolean> condition, long deadline) throws InterruptedException {
        system.waitObject(monitor, condition, deadline);
    }
}
