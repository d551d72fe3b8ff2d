package assembly

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"jvm.example/jvm/internal/boot"
	"jvm.example/jvm/internal/image"
	"jvm.example/jvm/internal/launch"
	"jvm.example/jvm/internal/natives/lang"
	"jvm.example/jvm/internal/vm"
	"jvm.example/jvm/zerostack"
)

// minImageHeap is the smallest heap in which an image's objects, and the holes between them, do not matter.
const minImageHeap = 32 << 20

// moduleOptions are the properties of the options that an image can have built into its modules.
var moduleOptions = [...]string{
	"jdk.module.addmods.", "jdk.module.addopens.", "jdk.module.addexports.", "jdk.module.addreads.", "jdk.module.limitmods",
	"jdk.module.enable.native.access.", "jdk.module.illegal.native.access",
}

// localeOptions are the other properties that are common enough to get an image of their own.
var localeOptions = [...]string{
	"file.encoding", "native.encoding", "sun.jnu.encoding", "stdout.encoding", "stderr.encoding", "sun.stdout.encoding", "sun.stderr.encoding",
	"user.language", "user.country", "user.region", "user.variant", "user.script", "user.home", "java.locale.providers",
}

func hasPrefixIn(key string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// canShare reports whether the options leave start-up as it is in some image, and ask for no sight of it.
func (p *plan) canShare() bool {
	for key := range p.properties {
		if strings.HasPrefix(key, "jdk.module.") && !hasPrefixIn(key, moduleOptions[:]) {
			return false
		}
	}
	return !p.NoSharing && !p.VerboseClass && p.Step == nil && len(p.BootClassPath) == 0 && p.maxHeap >= minImageHeap
}

// fromImage returns a VM that starts from an image, which it makes if need be; or nil if it has to boot.
// Whatever goes wrong here costs only time.
func (p *plan) fromImage() *Machine {
	cache, err := image.UserCache()
	if err != nil || !p.canShare() {
		return nil
	}
	shaped := p.forImage()
	key, err := shaped.imageKey()
	if err != nil {
		return nil
	}
	m, err := p.restore(cache, key)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, image.ErrUnusable) {
		if cache.Store(key, func(w io.Writer) error { return shaped.makeImage(w, key) }) == nil {
			m, _ = p.restore(cache, key)
		}
	}
	return m
}

// forImage returns the plan for making an image, with no options but those that shape it.
func (p *plan) forImage() *plan {
	shaped := &plan{library: p.library, engine: p.engine, maxHeap: image.MaxSize / 2, properties: map[string]string{}}
	shaped.Command = &launch.Command{Settings: launch.Settings{
		Engine: p.engine, Execution: launch.Interpreted, ReduceSignals: true, Processors: p.processors(),
		Assertions: p.Assertions, EnablePreview: p.EnablePreview, NoIntrinsics: p.NoIntrinsics,
	}}
	if p.Mode == launch.ModeSource {
		shaped.Mode = p.Mode
	}
	for key, value := range p.properties {
		if hasPrefixIn(key, moduleOptions[:]) || hasPrefixIn(key, localeOptions[:]) {
			shaped.properties[key] = value
		}
	}
	return shaped
}

// imageKey spells out all that an image depends on.
func (p *plan) imageKey() (string, error) {
	binary, err := os.Executable()
	if err != nil {
		return "", err
	}
	platform, err := lang.LastingProperties(p.library.Feature)
	if err != nil {
		return "", err
	}
	key := fmt.Appendln(nil, p.engine, p.Mode, p.Processors, p.EnablePreview, p.NoIntrinsics, p.Assertions)
	// A newer binary may have taken the name of the one that is running, to which the link still leads.
	// An emulator makes that link lead to itself, so both count.
	for _, path := range []string{binary, "/proc/self/exe", p.library.Modules()} {
		info, err := os.Stat(path)
		if err != nil {
			return "", err
		}
		key = fmt.Appendln(key, path, info.Size(), info.ModTime().UnixNano())
	}
	for _, properties := range []map[string]string{platform, p.properties} {
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			key = append(append(append(append(key, name...), 0), properties[name]...), 0)
		}
	}
	return string(key), nil
}

var errShapedOtherwise = errors.New("the image was made without a property that it depends on")

func (p *plan) restore(cache image.Cache, key string) (*Machine, error) {
	file, err := cache.Open(key)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	resumed := *p
	resumed.properties = maps.Clone(p.properties)
	// The module system removes these as it reads them, and has done so.
	maps.DeleteFunc(resumed.properties, func(key, _ string) bool { return hasPrefixIn(key, moduleOptions[:]) })
	m, err := resumed.assemble()
	if err != nil {
		return nil, err
	}
	if m.Template == nil != (p.engine == Zero) {
		err = errShapedOtherwise
	} else {
		err = m.Restore(file, key)
	}
	for key := range resumed.properties {
		if err == nil && m.Mentions(key) && !slices.Contains(boot.PerRun[:], key) && !hasPrefixIn(key, localeOptions[:]) {
			err = errShapedOtherwise
		}
	}
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// makeImage writes an image, or else why there can be none, so that the next run need not try.
func (p *plan) makeImage(w io.Writer, key string) error {
	for _, name := range boot.PerRun {
		p.properties[name] = "/" + boot.Placeholder
	}
	p.properties["java.io.tmpdir"] = "/" // the library warns of one that does not exist
	p.Libraries = []vm.Library{seclusion{}}
	m, err := p.assemble()
	if err != nil {
		return err
	}
	m.Transient, m.Stdout, m.Stderr = boot.IsTransient, io.Discard, io.Discard
	t, err := m.Attach(0)
	if err == nil {
		if err = boot.MakeImage(t, w, key, p.Mode == launch.ModeSource); err != nil {
			err = image.WriteRefusal(w, key, err)
		}
		t.Detach()
	}
	return errors.Join(err, m.Close())
}

// seclusion keeps a VM that is to be saved from starting threads and from printing.
// What start-up has to say, such as a warning about an option, it has to say in each run.
type seclusion struct{}

func (seclusion) Natives(class string) []vm.Native {
	halt := vm.Any(func(t *vm.Thread, _ zerostack.Slot) (vm.Value, error) { return 0, t.Halt(1) })
	switch class {
	case "java/lang/Thread":
		return []vm.Native{{Method: "start0", Func: vm.Nothing()}}
	case "java/io/FileOutputStream":
		return []vm.Native{{Method: "write", Func: halt}, {Method: "writeBytes", Func: halt}}
	}
	return nil
}
