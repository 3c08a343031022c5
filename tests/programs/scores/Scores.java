// Spends most of its time in what score() asks of the library. The argument is how much.
import java.util.Arrays;
import java.util.zip.Deflater;

public class Scores {
    static final byte[] RECORDS = Arrays.toString(new java.util.Random(1).ints(300).toArray()).getBytes();
    static final byte[] PACKED = new byte[RECORDS.length];
    static final Deflater DEFLATER = new Deflater();

    static int score(int times) {
        int length = 0;
        for (int i = 0; i < times; i++) {
            DEFLATER.reset();
            DEFLATER.setInput(RECORDS);
            DEFLATER.finish();
            length += DEFLATER.deflate(PACKED);
        }
        return length;
    }

    static long tally(int count) {
        long total = 0;
        for (int i = 0; i < count; i++)
            total = (total * 31 + i) % 1000003;
        return total;
    }

    public static void main(String[] arguments) {
        long total = 0;
        for (int round = 0; round < 2000; round++)
            total += score(Integer.parseInt(arguments[0])) + tally(5000);
        System.out.println(total);
    }
}
