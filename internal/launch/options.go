package launch

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

// The limits that HotSpot sets on sizes.
const (
	minHeap  = 2 << 20
	minStack = 136 << 10
	maxStack = 1 << 30
)

// A configuration turns VM options into settings and properties.
type configuration struct {
	*Command
	lenient bool           // -XX:+IgnoreUnrecognizedVMOptions
	maxRAM  int64          // -XX:MaxRAM
	counts  map[string]int // how many values each numbered property has
}

func (c *Command) configure(options []string) error {
	cfg := configuration{Command: c, lenient: isLenient(options), counts: map[string]int{}}
	cfg.set("java.class.path", "")
	for _, option := range options {
		own, err := cfg.ownOption(option)
		if !own {
			err = cfg.option(option)
		}
		if err != nil {
			return err
		}
		if !own && !strings.HasPrefix(option, classPathOption) && !strings.HasPrefix(option, "-Dsun.java.launcher") {
			c.VMArgs = append(c.VMArgs, option)
		}
	}
	if c.MaxHeap == 0 && cfg.maxRAM != 0 {
		c.MaxHeap = c.HeapShare(cfg.maxRAM)
	}
	switch {
	case c.MaxHeap != 0 && c.MaxHeap < minHeap:
		return initializationError("Too small maximum heap")
	case c.MaxHeap != 0 && c.InitialHeap > c.MaxHeap:
		return initializationError("Initial heap size set to a larger value than the maximum heap size")
	case c.StackSize != 0 && c.StackSize < minStack:
		return refusal("\nThe Java thread stack size specified is too small. Specify at least 136k")
	}
	return nil
}

// isLenient reports the last setting of IgnoreUnrecognizedVMOptions, which holds for the options before it too.
func isLenient(options []string) (lenient bool) {
	for _, option := range options {
		if sign, ok := strings.CutSuffix(option, "IgnoreUnrecognizedVMOptions"); ok && (sign == "-XX:+" || sign == "-XX:-") {
			lenient = sign == "-XX:+"
		}
	}
	return lenient
}

// HeapShare returns how much of a machine's memory the heap may take where no option gives its size.
// That is never less than -Xms asks for.
func (s *Settings) HeapShare(memory int64) int64 {
	const (
		percentage = 25
		most       = 16 << 30 // references reach 32 GB, and the collector needs spare addresses
	)
	share := int64(min(float64(memory)*cmp.Or(s.MaxRAMPercentage, percentage)/100, most)) &^ (1<<20 - 1)
	return max(share, s.InitialHeap, minHeap)
}

func (c *configuration) set(key, value string) { c.properties = withProperty(c.properties, key, value) }

func (c *configuration) warn(message string) {
	if note := "VM warning: " + message; !slices.Contains(c.Notes, note) {
		c.Notes = append(c.Notes, note)
	}
}

// ownOption takes the options that java does not have. They are kept out of
// VMArgs, which programs pass on to other VMs.
func (c *configuration) ownOption(option string) (own bool, err error) {
	switch name, value, _ := strings.Cut(option, "="); name {
	case "--engine":
		if c.Engine = value; value != "auto" && value != "zero" && value != "template" {
			return true, launcherError("unknown engine %q: choose auto, zero or template", value)
		}
	case "--jdk":
		c.JDK = value
	case "--cpuprofile":
		c.CPUProfile = value
	case "--cpu":
		if c.Baseline = value == "baseline"; !c.Baseline && value != "native" {
			return true, launcherError("unknown cpu %q: choose native or baseline", value)
		}
	case "--gc-stress":
		c.GCStress, err = positive(name, value, "allocations")
	case "--engine-switch":
		c.EngineSwitch, err = positive(name, value, "messages")
	case "--stitch-after":
		c.StitchAfter, err = positive(name, value, "calls")
	default:
		return false, nil
	}
	return true, err
}

func positive(option, value, unit string) (int, error) {
	n, err := strconv.ParseInt(value, 10, 32)
	if err != nil || n < 1 {
		return 0, launcherError("%s requires a positive number of %s, not %q", option, unit, value)
	}
	return int(n), nil
}

func (c *configuration) option(option string) error {
	switch {
	case c.plainOption(option), c.Assertions.apply(option):
		return nil
	case strings.HasPrefix(option, "-D"):
		key, value, _ := strings.Cut(option[len("-D"):], "=")
		return c.define(key, value)
	case strings.HasPrefix(option, "-XX:"):
		return c.flag(option[len("-XX:"):])
	case strings.HasPrefix(option, "--"):
		return c.longOption(option)
	case strings.HasPrefix(option, "-Xminf"), strings.HasPrefix(option, "-Xmaxf"), strings.HasPrefix(option, "-Xmaxjitcodesize"):
		return nil // older spellings of tuning flags
	}
	switch prefix := option[:min(len(option), len("-Xmx"))]; prefix {
	case "-Xmx", "-Xms", "-Xmn", "-Xss":
		return c.sizeOption(prefix, option)
	}
	switch name, value, _ := strings.Cut(option, ":"); name {
	case "-Xlog", "-Xloggc", "-verbose": // HotSpot's logs describe its own workings
	case "-Xbootclasspath/a":
		c.BootClassPath = append(c.BootClassPath, strings.Split(value, pathSeparator)...)
		c.set("jdk.boot.class.path.append", strings.Join(c.BootClassPath, pathSeparator))
	case "-Xbootclasspath", "-Xbootclasspath/p":
		return refusal(name + " is no longer a supported option.")
	case "-Xverify":
		return optionError("Unrecognized verification option: %s", option)
	case "-javaagent", "-agentlib", "-agentpath", "-Xrunjdwp":
		return optionError("Agents are not supported: %s", option)
	default:
		return c.unrecognized(option)
	}
	return nil
}

func (c *configuration) unrecognized(option string) error {
	if c.lenient {
		return nil
	}
	return optionError("Unrecognized option: %s", option)
}

// plainOption takes an option that has no variable part, and reports whether it was one.
func (c *configuration) plainOption(option string) bool {
	switch option {
	case "-Xint":
		c.Execution = Interpreted
	case "-Xcomp":
		c.Execution = Compiled
	case "-Xmixed":
		c.Execution = Mixed
	case "-Xverify", "-Xverify:all", "-Xfuture":
		c.Verify = VerifyAll
	case "-Xverify:remote":
		c.Verify = VerifyRemote
	case "-Xverify:none":
		c.Verify = VerifyNone
		c.warn("Options -Xverify:none and -noverify were deprecated in JDK 13 and will likely be removed in a future release.")
	case "-Xshare:auto", "-Xshare:on", "-Xshare:off":
		c.NoSharing = option == "-Xshare:off"
	case "--finalization=enabled", "--finalization=disabled":
		c.NoFinalization = option == "--finalization=disabled"
	case "-verbose", "-verbose:class", "-Xlog:class+load", "-Xlog:class+load=info":
		c.VerboseClass = true
	case "-verbose:gc", "-Xlog:gc":
		c.VerboseGC = true
	case "--enable-preview":
		c.EnablePreview = true
	case "-Xrs":
		c.ReduceSignals = true
	case "-Xbatch", "-Xnoclassgc", "-Xdebug", "-Xnoagent", "-Xcheck:jni":
	default:
		return false
	}
	return true
}

// moduleOptions lists the options that reach the module system as properties. One
// that can be repeated gets a property for each use: key.0, key.1 and so on.
var moduleOptions = [...]struct {
	name, key string
	numbered  bool
}{
	{"--module-path", "jdk.module.path", false},
	{"--upgrade-module-path", "jdk.module.upgrade.path", false},
	{"--limit-modules", "jdk.module.limitmods", false},
	{"--illegal-native-access", "jdk.module.illegal.native.access", false},
	{"--add-modules", "jdk.module.addmods", true},
	{"--add-reads", "jdk.module.addreads", true},
	{"--add-exports", "jdk.module.addexports", true},
	{"--add-opens", "jdk.module.addopens", true},
	{"--patch-module", "jdk.module.patch", true},
	{"--enable-native-access", "jdk.module.enable.native.access", true},
}

func (c *configuration) longOption(option string) error {
	name, value, joined := strings.Cut(option, "=")
	switch {
	case !joined:
		return c.unrecognized(option)
	case name == "--illegal-access":
		c.warn("Ignoring option " + option + "; support was removed in 17.0")
		return nil
	case name == "--finalization":
		return optionError("Invalid finalization value '%s', must be 'disabled' or 'enabled'.", value)
	case name == "--sun-misc-unsafe-memory-access":
		if !slices.Contains([]string{"allow", "warn", "debug", "deny"}, value) {
			return optionError("Value specified to %s not recognized: '%s'", name, value)
		}
		c.set("sun.misc.unsafe.memory.access", value)
		return nil
	case name == "--patch-module" && !strings.Contains(value, "="):
		return refusal("Missing '=' in --patch-module specification")
	}
	for _, o := range moduleOptions {
		if o.name != name {
			continue
		}
		if o.numbered {
			o.key += "." + strconv.Itoa(c.counts[name])
			c.counts[name]++
		}
		c.set(o.key, value)
		return nil
	}
	return c.unrecognized(option)
}

func (c *configuration) define(key, value string) error {
	switch empty := value == "" || value == `""`; key {
	case "java.ext.dirs":
		if !empty {
			return refusal("-Djava.ext.dirs=" + value + " is not supported.  Use -classpath instead.")
		}
	case "java.endorsed.dirs":
		if !empty {
			return refusal("-Djava.endorsed.dirs=" + value + " is not supported. Endorsed standards and standalone APIs\n" +
				"in modular form will be supported via the concept of upgradeable modules.")
		}
	case "com.sun.management.jmxremote", "com.sun.management.jmxremote.port":
		c.warn("Ignoring -Dcom.sun.management.jmxremote; this VM has no JMX agent")
	case directMemoryKey:
		return nil // only -XX:MaxDirectMemorySize sets it
	case "java.vm.name", "java.vm.vendor", "java.vm.version", "jdk.debug",
		"java.vm.specification.name", "java.vm.specification.vendor", "java.vm.specification.version":
		return nil // what a VM says of itself cannot be changed
	}
	for _, o := range moduleOptions {
		if rest, ok := strings.CutPrefix(key, o.key); ok && (rest == "" || rest[0] == '.') {
			c.warn("Ignoring system property options whose names match the '-Djdk.module.*'. names that are reserved for internal use.")
			return nil
		}
	}
	c.set(key, value)
	return nil
}

func (c *configuration) sizeOption(prefix, option string) error {
	size, ok := parseSize(option[len(prefix):])
	var what string
	switch prefix {
	case "-Xmx":
		c.MaxHeap, what, ok = size, "maximum heap", ok && size > 0
	case "-Xms":
		c.InitialHeap, what = size, "initial heap"
	case "-Xmn":
		what = "initial young generation"
	case "-Xss":
		if c.StackSize, what = size, "thread stack"; size > maxStack {
			return optionError("Invalid thread stack size: %s\nThe specified size exceeds the maximum representable size.", option)
		}
	}
	if !ok {
		return optionError("Invalid %s size: %s", what, option)
	}
	return nil
}

// parseSize reads a decimal or hexadecimal number, and a unit: k, m, g, t or none.
func parseSize(text string) (int64, bool) {
	text = strings.ToLower(text)
	base, shift := 10, 0
	if unit := strings.IndexAny(text, "kmgt"); unit >= 0 && unit == len(text)-1 {
		text, shift = text[:unit], 10*(1+strings.IndexByte("kmgt", text[unit]))
	}
	if digits, ok := strings.CutPrefix(text, "0x"); ok {
		text, base = digits, 16
	}
	n, err := strconv.ParseUint(text, base, 63)
	if err != nil || n > math.MaxInt64>>shift {
		return 0, false
	}
	return int64(n) << shift, true
}
