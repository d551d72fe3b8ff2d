import java.text.DecimalFormatSymbols;
import java.text.NumberFormat;
import java.text.spi.DecimalFormatSymbolsProvider;
import java.util.Locale;
import java.util.jar.JarFile;

/** Sets the properties in its arguments, and then prints what the library makes of them. It is also a provider of symbols. */
public class FirstUse extends DecimalFormatSymbolsProvider {
    public static void main(String[] args) {
        for (int i = 0; i < args.length; i += 2) {
            System.setProperty(args[i], args[i + 1]);
        }
        System.out.println(String.format("%.1f", 1.5));
        System.out.println(NumberFormat.getCurrencyInstance(Locale.US).format(-1));
        System.out.println(JarFile.runtimeVersion().feature());
    }

    @Override
    public Locale[] getAvailableLocales() {
        return new Locale[] {Locale.getDefault()};
    }

    @Override
    public DecimalFormatSymbols getInstance(Locale locale) {
        DecimalFormatSymbols symbols = new DecimalFormatSymbols(Locale.ROOT);
        symbols.setDecimalSeparator('!');
        return symbols;
    }
}
