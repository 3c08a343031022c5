import javax.tools.ToolProvider;

/** A workload for JFR: runs the JDK's compiler with these arguments for half a minute. */
public class Compile {
    public static void main(String[] arguments) {
        long end = System.nanoTime() + 30_000_000_000L;
        while (System.nanoTime() < end)
            ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments);
    }
}
