import java.security.Security;

/** A security manager keeps other code out of a restricted package, but not the code that shares the package's domain. */
@SuppressWarnings("removal")
public class Main extends Check {
    public static void main(String[] args) {
        System.setSecurityManager(new SecurityManager());
        p("provider", Security.getProvider("XMLDSig").getName());
        c("its package", () -> Class.forName("org.jcp.xml.dsig.internal.dom.XMLDSigRI"));
    }
}
