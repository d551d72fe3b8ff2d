package lang

import (
	"cmp"
	"maps"
	"os"
	"os/user"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/cpu"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/platform"
	"jvm.example/jvm/internal/vm"
)

const (
	rawProperties = "jdk/internal/util/SystemProps$Raw"
	tmpDir        = "/tmp"
	libraryPath   = "/usr/java/packages/lib:/usr/lib64:/lib64:/lib:/usr/lib"
)

// vmProperties returns keys and values in turn: the VM's own properties, and those of its options.
func (l *Library) vmProperties(t *vm.Thread) (heap.Ref, error) {
	properties := map[string]string{
		"java.home":                     t.JDK.Home,
		"java.class.path":               "",
		"java.library.path":             strings.TrimPrefix(os.Getenv("LD_LIBRARY_PATH")+":"+libraryPath, ":"),
		"java.vm.specification.name":    "Java Virtual Machine Specification",
		"java.vm.specification.vendor":  "Oracle Corporation",
		"java.vm.specification.version": strconv.Itoa(t.JDK.Feature),
		"java.vm.name":                  l.Name,
		"java.vm.info":                  l.Info,
		"java.vm.vendor":                "The jvm project",
		"java.vm.version":               t.JDK.RuntimeVersion,
		"jdk.debug":                     "release",
		"sun.boot.library.path":         t.JDK.Home + "/lib",
	}
	if len(t.BootClassPath) > 0 {
		properties["jdk.boot.class.path.append"] = strings.Join(t.BootClassPath, ":")
	}
	if l.Compiler != "" {
		properties["sun.management.compiler"] = l.Compiler
	}
	maps.Copy(properties, l.Properties)
	var pairs []string
	for _, key := range slices.Sorted(maps.Keys(properties)) {
		pairs = append(pairs, key, properties[key])
	}
	return t.NewStrings(pairs)
}

// platformProperties returns the values that come from the operating system. Each JDK has its own
// order for them, which it states in constants such as _os_name_NDX.
func platformProperties(t *vm.Thread) (heap.Ref, error) {
	values, err := platformValues(t.JDK.Feature)
	if err != nil {
		return heap.Null, err
	}
	raw, err := t.BootClass(rawProperties)
	if err != nil {
		return heap.Null, err
	}
	ordered := make([]string, len(raw.Fields))
	for i := range raw.Fields {
		field := &raw.Fields[i]
		if name, ok := strings.CutSuffix(field.Name, "_NDX"); ok {
			ordered[t.Load(raw.Mirror, uintptr(field.Offset), bytecode.TInt).Int()] = values[name[1:]]
		}
	}
	return vm.NewArrayFrom(t, "java/lang/String", ordered, func(value string) (heap.Ref, error) { return stringOrNull(t, value) })
}

func stringOrNull(t *vm.Thread, text string) (heap.Ref, error) {
	if text == "" {
		return heap.Null, nil
	}
	return t.NewString(text)
}

// LastingProperties returns the values from the operating system that are the same for most runs of one user.
func LastingProperties(feature int) (map[string]string, error) {
	values, err := platformValues(feature)
	maps.DeleteFunc(values, func(name, _ string) bool { return name == "user_dir" || strings.Contains(name, "std") })
	return values, err
}

func platformValues(feature int) (map[string]string, error) {
	directory, err := platform.WorkingDirectory()
	if err != nil {
		return nil, meta.Throw("java/lang/Error", "Properties init: Could not determine current working directory.")
	}
	system, release, err := platform.Name()
	if err != nil {
		return nil, err
	}
	display, format := locales(os.Getenv, isInstalled)
	name, home := account(feature)
	values := map[string]string{
		"display_language": display.language, "display_script": display.script,
		"display_country": display.country, "display_variant": display.variant,
		"format_language": format.language, "format_script": format.script,
		"format_country": format.country, "format_variant": format.variant,
		"file_encoding": format.encoding, "native_encoding": format.encoding, "sun_jnu_encoding": format.encoding,

		"file_separator": "/", "path_separator": ":", "line_separator": "\n", "java_io_tmpdir": tmpDir,
		"user_dir": directory, "user_home": home, "user_name": name,

		"os_name":    system,
		"os_version": release,
		"os_arch":    strings.Replace(runtime.GOARCH, "arm64", "aarch64", 1),

		"sun_arch_data_model": "64", "sun_cpu_endian": "little", "sun_io_unicode_encoding": "UnicodeLittle",
	}
	if cpu.IsBigEndian {
		values["sun_cpu_endian"], values["sun_io_unicode_encoding"] = "big", "UnicodeBig"
	}
	for fd, stream := range []string{"stdin", "stdout", "stderr"} {
		if platform.IsTerminal(fd) {
			values[stream+"_encoding"], values["sun_"+stream+"_encoding"] = format.encoding, format.encoding
		}
	}
	return values, nil
}

// account returns the user's name and home. Since JDK 19, HOME stands in for a home that the system does not give.
func account(feature int) (name, home string) {
	if u, err := user.LookupId(strconv.Itoa(os.Getuid())); err == nil {
		name, home = u.Username, u.HomeDir
	}
	if feature >= 19 && len(home) < 2 {
		home = os.Getenv("HOME")
	}
	return cmp.Or(name, "?"), cmp.Or(home, "?")
}
