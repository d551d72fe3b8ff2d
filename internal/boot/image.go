package boot

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

// An image holds the JDK as it stands after start-up and a warm-up, less all that belongs to one run: properties,
// streams, threads, files and seeds. A VM that starts from it runs the library's first and third phase again,
// which makes those anew, and has the modules of the second already.

// transient lists the classes that an image holds uninitialised, so no other class's initialiser may
// have left anything in one. A name that ends in * stands for all that start so.
var transient = [...]string{
	// Properties and the environment.
	"java/lang/ProcessEnvironment", "java/util/TimeZone", "jdk/internal/loader/NativeLibraries$LibraryPaths",
	"jdk/internal/util/StaticProperty", "jdk/internal/util/SystemProps*", "sun/launcher/LauncherHelper",
	// Properties that are read at first use, so that a program can still set them in its main method.
	"java/lang/invoke/InnerClassLambdaMetafactory", "java/util/jar/JarFile", "java/util/zip/ZipFile", "sun/security/util/Debug",
	"sun/security/util/SignatureFileVerifier", "sun/util/cldr/CLDRLocaleProviderAdapter", "sun/util/locale/provider/LocaleProviderAdapter",
	"sun/util/locale/provider/FallbackLocaleProviderAdapter", "sun/util/locale/provider/JRELocaleProviderAdapter",
	// What is read from the JDK's conf folder.
	"java/security/Security", "sun/security/util/FilePermCompat", "sun/security/util/SecurityProperties",
	// Threads, signals and seeds.
	"java/lang/ApplicationShutdownHooks", "java/lang/Shutdown", "java/lang/Terminator", "java/lang/Thread$ThreadIdentifiers",
	"java/lang/Thread$ThreadNumbering", "java/lang/ref/Finalizer", "java/util/concurrent/ThreadLocalRandom",
	"jdk/internal/misc/InnocuousThread", "jdk/internal/misc/Signal", "jdk/internal/ref/CleanerFactory",
	// The working folder and open files.
	"java/io/DefaultFileSystem", "java/io/File", "java/io/File$TempDirectory", "java/io/FileDescriptor", "java/io/FilePermission",
	"java/io/FileSystem", "java/io/UnixFileSystem", "java/nio/file/FileSystems*", "java/util/zip/ZipFile$Source",
	"sun/nio/fs/DefaultFileSystemProvider", "com/sun/tools/javac/file/Locations", "com/sun/tools/javac/file/PathFileObject*",
	// Memory outside the heap, such as the mapping of lib/modules.
	"java/nio/Bits", "jdk/internal/perf/PerfCounter*", "jdk/internal/ref/Cleaner",
	"jdk/internal/jimage/ImageReader$SharedImageReader", "jdk/internal/jimage/ImageReaderFactory", "jdk/internal/jrtfs/SystemImage*",
	"jdk/internal/module/SystemModuleFinders$SystemImage", "sun/net/www/protocol/jrt/JavaRuntimeURLConnection",
	"com/sun/tools/javac/file/JRTIndex",
}

// cleared lists static fields that an image holds as zero, in classes that stay initialised. Not every JDK has each.
var cleared = [...]struct{ class, fields string }{
	{systemClass, "props in out err initialIn initialErr initialErrStream allowSecurityManager notSupportedJnuEncoding"},
	{vmClass, "initLevel savedProps"},
	{classLoaderClass, "scl"},
	{"java/lang/Thread", "threadSeqNumber threadInitNumber"},
	{"java/nio/file/spi/FileSystemProvider", "installedProviders loadingProviders"},
	{"java/util/Formatter", "DFS"},
}

// repeated lists the classes whose initialisers run again over what the image holds.
var repeated = [...]string{
	"java/lang/ref/Reference",        // on JDK 17, to start its thread
	"java/util/ImmutableCollections", // for a new order of iteration
}

// bound lists the classes whose instances belong to one process, as do those of the transient ones.
// They can be in no image, so a JDK that keeps one in a place that is not listed here gets no image at all.
var bound = [...]string{
	"java/lang/Thread", "java/lang/ThreadGroup", "java/nio/DirectByteBuffer", "java/nio/file/FileSystem", "java/util/Random",
	"java/util/zip/Inflater", "jdk/internal/loader/URLClassPath",
}

// Placeholder is part of the value that each of the PerRun properties has while an image is made.
const Placeholder = "placeholder-in-the-image"

// PerRun lists the properties that may differ from run to run of one image, since it holds nothing made from them.
var PerRun = [...]string{"java.class.path", "java.io.tmpdir", "java.library.path", "sun.java.command", "user.dir"}

const (
	vmClass            = "jdk/internal/misc/VM"
	classLoaderClass   = "java/lang/ClassLoader"
	builtinLoaderClass = "jdk/internal/loader/BuiltinClassLoader"
)

var (
	appLoader    = &vm.RefField{Class: "jdk/internal/loader/ClassLoaders", Name: "APP_LOADER"}
	classPath    = &vm.RefField{Class: builtinLoaderClass, Name: "ucp"}
	newClassPath = &vm.MethodName{Class: "jdk/internal/loader/URLClassPath", Name: "<init>", Descriptor: "(Ljava/lang/String;Z)V"}
	getProperty  = &vm.MethodName{Class: systemClass, Name: "getProperty", Descriptor: "(Ljava/lang/String;)Ljava/lang/String;"}
	setInitLevel = &vm.MethodName{Class: vmClass, Name: "initLevel", Descriptor: "(I)V"}
)

// IsTransient reports whether an image holds a class uninitialised.
func IsTransient(c *meta.Class) bool {
	return !c.Hidden && slices.ContainsFunc(transient[:], func(name string) bool {
		prefix, isPrefix := strings.CutSuffix(name, "*")
		return c.Name == name || isPrefix && strings.HasPrefix(c.Name, prefix)
	})
}

// MakeImage boots a VM that has run nothing, warms it up, and writes its image. The VM can only be closed afterwards.
func MakeImage(t *vm.Thread, w io.Writer, key string, withCompiler bool) error {
	t.Collector().Pack()
	if err := StartUp(t); err != nil {
		return err
	}
	if err := warmUp(t, withCompiler); err != nil {
		return fmt.Errorf("the warm-up failed: %s", describe(t, err))
	}
	forgetRun(t)
	t.Retire()
	if err := checkForgotten(t); err != nil {
		return err
	}
	// These two read their properties again in each run.
	return t.SaveImage(w, key, func(c *meta.Class) bool {
		return c.Name != vmClass && !strings.HasPrefix(c.Name, "jdk/internal/util/SystemProps")
	})
}

func forgetRun(t *vm.Thread) {
	classPath.Set(t, appLoader.Get(t, heap.Null), heap.Null)
	for c := range t.Classes {
		var names []string
		for _, row := range cleared {
			if row.class == c.Name {
				names = strings.Fields(row.fields)
			}
		}
		whole := c.State() > meta.Linked && IsTransient(c)
		for i := range c.Fields {
			if f := &c.Fields[i]; f.Flags.IsStatic() && (whole || slices.Contains(names, f.Name)) {
				t.Store(c.Mirror, uintptr(f.Offset), f.Type, 0)
			}
		}
		if whole {
			c.SetState(meta.Linked)
		}
	}
}

// checkForgotten makes sure that nothing of this run is left.
func checkForgotten(t *vm.Thread) error {
	unwanted := map[*meta.Class]bool{}
	for c := range t.Classes {
		for s := c; s != nil; s = s.Super {
			unwanted[c] = unwanted[c] || IsTransient(s) || slices.Contains(bound[:], s.Name)
			if c.State() == meta.Initialized && s.State() != meta.Initialized {
				return fmt.Errorf("%s would be initialised before its superclass", c.JavaName())
			}
		}
	}
	for object := range t.Collector().Objects {
		c := t.ClassOf(object)
		if unwanted[c] || c.Name == "[B" && strings.Contains(string(t.Bytes(object)), Placeholder) {
			return fmt.Errorf("a %s of this run is still in use", c.JavaName())
		}
	}
	return nil
}

// repeatInitializers runs once the first thread has its java.lang.Thread.
func repeatInitializers(t *vm.Thread) error {
	if !t.IsRestored() {
		return nil
	}
	for _, name := range repeated {
		c, err := t.BootClass(name)
		if err == nil {
			_, err = t.Call(c.DeclaredMethod("<clinit>", "()V"))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// resumeModules stands in for the second phase. Of all that it makes, only the class path is this run's own.
func resumeModules(t *vm.Thread) error {
	key, err := t.NewString("java.class.path")
	if err != nil {
		return err
	}
	path, err := getProperty.Call(t, vm.Object(key))
	if err != nil {
		return err
	}
	entries, err := newClassPath.New(t, path, vm.Bool(false))
	if err != nil {
		return err
	}
	classPath.Set(t, appLoader.Get(t, heap.Null), entries)
	return call(setInitLevel, vm.Int(2))(t)
}
