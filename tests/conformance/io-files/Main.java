import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.*;

import java.io.*;
import java.nio.*;
import java.nio.channels.*;
import java.nio.file.*;
import java.nio.file.attribute.*;
import java.time.Instant;
import java.util.*;
import java.util.prefs.Preferences;

/** The edges of the natives under java.io and java.nio.file, with the words of their failures. */
public class Main extends Check {
    static Path dir;

    /** Like m, with the scratch folder's name left out. */
    static void v(String label, Value value) {
        Object result;
        try { result = value.get(); } catch (Throwable e) { result = "threw " + e; }
        p(label, show(result).replace(dir.toString(), "DIR"));
    }

    static File file(String name) { return new File(dir.toFile(), name); }

    public static void main(String[] args) throws Exception {
        dir = Path.of(args[0]).toRealPath();
        Files.writeString(dir.resolve("ten"), "0123456789");
        Files.createDirectories(dir.resolve("a/b"));
        Files.createSymbolicLink(dir.resolve("link"), Path.of("a/b"));
        Files.createSymbolicLink(dir.resolve("loop"), Path.of("loop"));
        streams();
        files();
        attributes();
        directories();
        channels();
        watch();
        System.setProperty("java.util.prefs.userRoot", dir.toString());
        Files.createDirectories(dir.resolve(".java/.userPrefs"));
        Preferences.userRoot().node("n").put("key", "value");
        Preferences.userRoot().flush();
        p("preferences", Files.readString(dir.resolve(".java/.userPrefs/n/prefs.xml")).contains("\"value\""));
    }

    static void streams() throws IOException {
        v("missing", () -> new FileInputStream(file("none")));
        v("directory", () -> new FileInputStream(file("a")));
        v("directory for writing", () -> new FileOutputStream(file("a")));
        v("through a file", () -> new RandomAccessFile(file("ten/x"), "rw"));
        v("loop", () -> new FileInputStream(file("loop")));
        v("long name", () -> thrown(() -> new FileInputStream(file("x".repeat(300)))).getMessage().replace("x".repeat(300), "X"));
        m("full device", () -> { try (var out = new FileOutputStream("/dev/full")) { out.write(1); } });
        var in = new FileInputStream(file("ten"));
        v("skip", () -> all(in.skip(4), in.available(), in.read(), in.skip(-2), in.read(), in.skip(100), in.available(), in.read()));
        v("skip before the start", () -> in.skip(-1000));
        v("bounds", () -> in.read(new byte[4], 2, 3));
        v("overflowing bounds", () -> in.read(new byte[4], Integer.MAX_VALUE, 2));
        v("empty read", () -> in.read(new byte[0]));
        v("write to a reader", () -> { new FileOutputStream(in.getFD()).write(1); return "ok"; });
        in.close();
        v("closed", () -> in.read());
        m("closed sync", () -> in.getFD().sync());
        try (var f = new RandomAccessFile(file("random"), "rwd")) {
            f.writeLong(0x0102030405060708L);
            f.setLength(3);
            p("shortened", all(f.length(), f.getFilePointer(), f.read()));
            f.setLength(100);
            f.seek(2);
            p("lengthened", all(f.length(), f.read(), f.read()));
            m("negative length", () -> f.setLength(-1));
        }
        try (var status = new FileInputStream("/proc/self/status")) { p("a file with no size", status.readAllBytes().length > 100); }
    }

    static void files() throws IOException {
        for (String name : List.of("link/..", "link/none/../x", "ten/x/./y", "a//b/.", "none/../link", "loop/x")) {
            v("canonical " + name, () -> file(name).getCanonicalPath());
        }
        File f = file("made");
        v("create", () -> all(f.createNewFile(), f.createNewFile(), f.isFile(), f.isDirectory(), f.list()));
        v("create in no folder", () -> file("none/x").createNewFile());
        Files.setPosixFilePermissions(f.toPath(), PosixFilePermissions.fromString("rw-rw-r--"));
        v("permissions", () -> all(f.setExecutable(true), f.setReadable(false, false), f.setReadOnly(), mode(f.toPath())));
        v("time", () -> all(f.setLastModified(1234567), f.lastModified(), file("none").setLastModified(1), file("none").lastModified()));
        v("space", () -> all(f.getTotalSpace() >= f.getFreeSpace(), f.getUsableSpace() > 0, file("none").getTotalSpace()));
        v("rename and delete", () -> all(f.renameTo(file("moved")), f.delete(), file("moved").delete(), file("a").delete(), file("a").mkdir()));
    }

    static String mode(Path path) throws IOException { return PosixFilePermissions.toString(Files.getPosixFilePermissions(path)); }

    static void attributes() throws IOException {
        Path ten = dir.resolve("ten"), link = dir.resolve("link");
        Files.setLastModifiedTime(ten, FileTime.from(Instant.ofEpochSecond(1000, 123456789)));
        v("nanoseconds", () -> Files.getLastModifiedTime(ten));
        v("before 1970", () -> Files.getLastModifiedTime(Files.setLastModifiedTime(ten, FileTime.fromMillis(-1500))));
        Files.getFileAttributeView(link, BasicFileAttributeView.class, NOFOLLOW_LINKS).setTimes(FileTime.fromMillis(5001), null, null);
        v("time of a link", () -> Files.getLastModifiedTime(link, NOFOLLOW_LINKS));
        v("hard link", () -> all(Files.isSameFile(Files.createLink(dir.resolve("hard"), ten), ten), Files.getAttribute(ten, "unix:nlink")));
        v("device", () -> new TreeMap<>(Files.readAttributes(Path.of("/dev/null"), "unix:rdev,mode,isOther")));
        v("real path", () -> link.resolve("..").toRealPath());
        v("real path of a loop", () -> dir.resolve("loop").toRealPath());
        v("not a link", () -> Files.readSymbolicLink(ten));
        var users = dir.getFileSystem().getUserPrincipalLookupService();
        v("users", () -> all(users.lookupPrincipalByName("root").hashCode(), users.lookupPrincipalByGroupName("root"), Files.getOwner(Path.of("/proc"))));
        v("no such user", () -> users.lookupPrincipalByName("no such user"));
        v("same owner", () -> Files.setOwner(ten, Files.getOwner(ten)));
        v("store", () -> all(Files.getFileStore(Path.of("/proc")).type(), Files.getFileStore(dir).getTotalSpace() == dir.toFile().getTotalSpace()));
        Files.setPosixFilePermissions(ten, PosixFilePermissions.fromString("rw-r-----"));
        Path copy = Files.copy(ten, dir.resolve("copy"), StandardCopyOption.COPY_ATTRIBUTES);
        v("copy", () -> all(Files.readString(copy), mode(copy), Files.getLastModifiedTime(copy)));
        v("copy of a file with no size", () -> Files.size(Files.copy(Path.of("/proc/version"), dir.resolve("version"))) > 0);
        p("extended attributes", !Files.getFileStore(ten).supportsFileAttributeView("user") || extended(ten));
    }

    static boolean extended(Path path) throws IOException {
        var view = Files.getFileAttributeView(path, UserDefinedFileAttributeView.class);
        view.write("colour", ByteBuffer.wrap("red".getBytes()));
        boolean stored = view.list().contains("colour") && view.size("colour") == 3
            && Arrays.equals((byte[]) Files.getAttribute(path, "user:colour"), "red".getBytes());
        view.delete("colour");
        return stored && !view.list().contains("colour");
    }

    static void directories() throws IOException {
        Path many = Files.createDirectory(dir.resolve("many"));
        for (int i = 0; i < 600; i++) Files.createFile(many.resolve("a-rather-long-name-" + i));
        try (var names = Files.list(many)) { p("many", all(names.count(), many.toFile().list().length)); }
        try (var stream = (SecureDirectoryStream<Path>) Files.newDirectoryStream(many)) {
            stream.move(Path.of("a-rather-long-name-0"), stream, Path.of("zero"));
            p("relative", stream.getFileAttributeView(Path.of("zero"), BasicFileAttributeView.class).readAttributes().isRegularFile());
            stream.deleteFile(Path.of("zero"));
            v("relative and missing", () -> stream.newDirectoryStream(Path.of("zero")));
        }
        v("not a directory", () -> Files.list(dir.resolve("ten")));
        v("not empty", () -> Files.deleteIfExists(many));
    }

    static void channels() throws IOException {
        try (var from = FileChannel.open(dir.resolve("ten")); var to = FileChannel.open(dir.resolve("channel"), CREATE, READ, WRITE)) {
            v("transfers", () -> all(from.transferTo(2, 5, to), to.position(), to.transferFrom(from, 5, 100), to.size()));
            ByteBuffer[] parts = {ByteBuffer.allocate(3), ByteBuffer.allocateDirect(30)};
            v("scatter", () -> all(to.position(0).read(parts), new String(parts[0].array()), to.read(parts)));
            MappedByteBuffer shared = to.map(FileChannel.MapMode.READ_WRITE, 1, 10_000), own = to.map(FileChannel.MapMode.PRIVATE, 0, 4);
            shared.put(0, (byte) 'S');
            shared.force();
            own.put(2, (byte) 'P');
            v("maps", () -> all(shared.load().isLoaded(), to.size(), Files.readString(dir.resolve("channel")).substring(0, 4)));
            v("lock", () -> { try (var lock = to.lock(0, 4, false)) { return all(lock.isValid(), attempt(() -> to.tryLock())); } });
            v("truncate", () -> all(to.truncate(2).size(), to.position()));
            try (var appender = FileChannel.open(dir.resolve("channel"), APPEND)) { v("append", () -> all(from.transferTo(0, 3, appender), to.size())); }
        }
        try (var async = AsynchronousFileChannel.open(dir.resolve("ten"))) { v("asynchronous", () -> async.read(ByteBuffer.allocate(20), 4).get()); }
        v("channel on a directory", () -> FileChannel.open(dir).read(ByteBuffer.allocate(1)));
    }

    static void watch() throws Exception {
        try (var service = dir.getFileSystem().newWatchService()) {
            WatchKey key = dir.resolve("a").register(service, StandardWatchEventKinds.ENTRY_CREATE);
            Files.createFile(dir.resolve("a/new"));
            WatchEvent<?> event = service.take().pollEvents().get(0);
            key.cancel();
            p("watch", all(event.kind(), event.context(), key.isValid()));
        }
    }
}
