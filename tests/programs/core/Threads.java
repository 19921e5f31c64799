// Starting and joining threads, monitors, wait and notify, interruption, thread locals.
import static support.Report.*;

import module java.base;

public class Threads {
    static final Object lock = new Object();
    static int counter, turn;

    static void await(Thread thread, Thread.State state) throws InterruptedException {
        while (thread.getState() != state) Thread.sleep(1);
    }

    public static void main(String[] args) throws Exception {
        Thread main = Thread.currentThread();
        show(
                "main",
                main.getName(),
                main.isDaemon(),
                main.getPriority(),
                main.getThreadGroup().getName());
        StringBuilder turns = new StringBuilder();
        Thread[] workers = new Thread[3];
        for (int i = 0; i < 3; i++) {
            int id = i;
            workers[i] =
                    new Thread(
                            () -> {
                                for (int n = 0; n < 20000; n++)
                                    synchronized (lock) {
                                        counter++;
                                    }
                                for (int n = 0; n < 4; n++)
                                    synchronized (lock) {
                                        while (turn % 3 != id)
                                            try {
                                                lock.wait();
                                            } catch (InterruptedException e) {
                                                return;
                                            }
                                        turns.append(id);
                                        turn++;
                                        lock.notifyAll();
                                    }
                            });
        }
        show("new", workers[0].getState(), workers[0].isAlive());
        for (Thread worker : workers) worker.start();
        for (Thread worker : workers) worker.join();
        show("joined", counter, turns, workers[0].getState());
        attemptKind(
                "restart",
                () -> {
                    workers[0].start();
                    return 0;
                });
        attempt(
                "not the owner",
                () -> {
                    lock.notify();
                    return 0;
                });
        Thread waiter =
                new Thread(
                        () -> {
                            synchronized (lock) {
                                try {
                                    lock.wait();
                                } catch (InterruptedException e) {
                                    show("woken", Thread.holdsLock(lock), Thread.interrupted());
                                }
                            }
                        });
        synchronized (lock) {
            waiter.start();
            await(waiter, Thread.State.BLOCKED);
        }
        await(waiter, Thread.State.WAITING);
        waiter.interrupt();
        waiter.join();
        main.interrupt();
        attempt(
                "sleep",
                () -> {
                    Thread.sleep(60000);
                    return 0;
                });
        ThreadLocal<String> own = ThreadLocal.withInitial(() -> "initial"),
                inherited = new InheritableThreadLocal<>();
        own.set("main");
        inherited.set("parent");
        Thread failing =
                new Thread(
                        () -> {
                            throw new IllegalStateException(own.get() + " " + inherited.get());
                        },
                        "failing");
        failing.setUncaughtExceptionHandler((thread, e) -> show("uncaught", thread.getName(), e));
        failing.start();
        failing.join();
        new Thread(
                        () -> {
                            try {
                                main.join();
                                show("outlives main", main.isAlive());
                            } catch (InterruptedException e) {
                                show("unexpected", e);
                            }
                        })
                .start();
    }
}
