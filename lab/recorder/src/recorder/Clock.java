package recorder;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** A play's time, in milliseconds from its start. */
final class Clock {
    private final long zero;

    /** The start is in milliseconds since 1970. */
    Clock(long start) {
        zero = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(start - System.currentTimeMillis());
    }

    long now() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - zero);
    }

    long nanosUntil(long at) {
        return zero + TimeUnit.MILLISECONDS.toNanos(at) - System.nanoTime();
    }

    void sleepUntil(long at) {
        while (nanosUntil(at) > 0) {
            LockSupport.parkNanos(nanosUntil(at));
        }
    }

    void sleep(long length) {
        sleepUntil(now() + length);
    }
}
