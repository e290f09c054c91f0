/** Added to a Java program, in place of the generators that seed themselves from the clock. */
final class JudgeSeed {
    private static long state = Long.parseLong(System.getenv().getOrDefault("JUDGE_SEED", "0"));
    private static final java.util.Random shared = new java.util.Random(next());

    static synchronized long next() {
        return state = new java.util.SplittableRandom(state).nextLong();
    }

    static double random() {
        return shared.nextDouble();
    }

    static void shuffle(java.util.List<?> list) {
        shuffle(list, shared);
    }

    static void shuffle(java.util.List<?> list, java.util.Random random) {
        java.util.Collections.shuffle(list, random);
    }
}
