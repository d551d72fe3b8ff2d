import java.security.*;
import java.util.*;

/** Permission checks go by the protection domains on the stack, down to doPrivileged, and by the inherited context. */
@SuppressWarnings("removal")
public class AccessControl {
    static final Permission GRANTED = new PropertyPermission("granted", "read");

    static String check(Permission permission) {
        try {
            AccessController.checkPermission(permission);
            return "allowed";
        } catch (AccessControlException e) {
            return e.getMessage();
        }
    }

    static class Manager extends SecurityManager {
        String callers() {
            return Arrays.toString(getClassContext());
        }
    }

    public static void main(String[] args) throws Exception {
        ProtectionDomain own = AccessControl.class.getProtectionDomain();
        Policy.setPolicy(new Policy() {
            @Override
            public boolean implies(ProtectionDomain domain, Permission permission) {
                return domain == own && permission.equals(GRANTED);
            }
        });
        Manager manager = new Manager();
        System.setSecurityManager(manager);
        System.out.println(manager.callers());
        System.out.println(check(GRANTED));
        System.out.println(check(new PropertyPermission("other", "read")));

        AccessControlContext powerless = new AccessControlContext(new ProtectionDomain[] {new ProtectionDomain(null, new Permissions())});
        PrivilegedAction<String> attempt = () -> check(GRANTED);
        System.out.println(AccessController.doPrivileged(attempt, powerless));
        System.out.println(AccessController.doPrivileged((PrivilegedAction<String>) () -> AccessController.doPrivileged(attempt), powerless));
        Thread heir = AccessController.doPrivileged((PrivilegedAction<Thread>) () -> new Thread(() -> System.out.println(check(GRANTED))), powerless);
        heir.start();
        heir.join();
    }
}
