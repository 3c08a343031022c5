// A workload for the gate's benchmark, which ends while its JIT is still warming up.
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

public class Keys {
    static long sink;

    static List<String> generate(Random random) {
        List<String> keys = new ArrayList<>();
        for (int i = 0; i < 20000; i++) keys.add("k" + random.nextInt(9000));
        return keys;
    }

    static void count(List<String> keys) {
        Map<String, Integer> counts = new HashMap<>();
        for (String key : keys) counts.merge(key, 1, Integer::sum);
        sink += counts.size();
    }

    static void mix() {
        long x = 1;
        for (int i = 0; i < 2000000; i++) x = (x ^ x >>> 29) * 0xbf58476d1ce4e5b9L + i;
        sink += x;
    }

    public static void main(String[] arguments) {
        Random random = new Random(1);
        for (int round = 0; round < 60; round++) {
            List<String> keys = generate(random);
            count(keys);
            Collections.sort(keys);
            mix();
        }
    }
}
