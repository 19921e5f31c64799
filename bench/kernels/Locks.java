import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReentrantLock;

/** Two threads share monitors, locks, atomics and a concurrent map, and seldom collide. */
final class Locks implements Kernel {
    private static final class Account {
        private final ReentrantLock lock = new ReentrantLock();
        private long balance, audits;

        synchronized void add(long amount) {
            balance += amount;
        }

        void audit() {
            lock.lock();
            try {
                audits++;
            } finally {
                lock.unlock();
            }
        }
    }

    @Override
    public long run(int size, long seed) throws InterruptedException {
        Account[] accounts = new Account[4096];
        for (int i = 0; i < accounts.length; i++) accounts[i] = new Account();
        Map<Integer, AtomicLong> volumes = new ConcurrentHashMap<>();
        Thread other = new Thread(() -> transfer(accounts, volumes, size, new Rng(seed + 1)));
        other.start();
        transfer(accounts, volumes, size, new Rng(seed));
        other.join();
        long sum = 0;
        for (Account account : accounts) sum = sum * 31 + account.balance + account.audits;
        for (var entry : volumes.entrySet()) sum += entry.getKey() * entry.getValue().get();
        return sum;
    }

    private static void transfer(
            Account[] accounts, Map<Integer, AtomicLong> volumes, int count, Rng rng) {
        for (int i = 0; i < count; i++) {
            int from = rng.nextInt(accounts.length),
                    to = rng.nextInt(accounts.length),
                    amount = rng.nextInt(100);
            accounts[from].add(-amount);
            accounts[to].add(amount);
            accounts[from].audit();
            volumes.computeIfAbsent(from + to, key -> new AtomicLong()).addAndGet(amount);
        }
    }
}
