package java

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"jvm.example/jvm/internal/jdk"
	"jvm.example/jvm/internal/launch"
	"jvm.example/jvm/internal/natives"
	"jvm.example/jvm/internal/natives/lang"
	"jvm.example/jvm/internal/tools/hook"
	"jvm.example/jvm/internal/vm"
)

// Info describes the VM that some options give.
type Info struct {
	JDK         string   // its folder
	Feature     int      // its feature release, such as 25
	Version     string   // such as 25.0.3+9-LTS
	Engine      Engine   // Zero or Template
	CPUFeatures []string // those that the engine's code uses
}

// Describe finds the JDK and chooses the engine as New does, and starts nothing.
func Describe(options Options) (Info, error) {
	library, engine, err := choose(options)
	if err != nil {
		return Info{}, err
	}
	return Info{library.Home, library.Feature, library.RuntimeVersion, engine, engine.cpuFeatures()}, nil
}

func choose(options Options) (*jdk.JDK, Engine, error) {
	engine, err := options.Engine.resolve()
	if err != nil {
		return nil, "", err
	}
	library, err := jdk.Find(options.JDK)
	return library, engine, err
}

const (
	defaultStackSize      = 1 << 20
	defaultHeapPercentage = 25
	maxDefaultHeap        = 16 << 30 // references reach 32 GB, and the collector needs spare addresses
)

// assemble makes a VM that has its engine and its natives, and has run nothing.
func assemble(o Options) (*vm.VM, error) {
	if min(o.MaxHeap, o.StackSize, int64(o.Processors), int64(o.GCStress), int64(o.EngineSwitch)) < 0 || o.HeapPercentage < 0 {
		return nil, errors.New("a size or a count among the options is negative")
	}
	library, engine, err := choose(o)
	if err != nil {
		return nil, err
	}
	config := vm.Config{
		JDK:            library,
		MaxHeap:        o.maxHeap(),
		StackSize:      cmp.Or(o.StackSize, defaultStackSize),
		GCStress:       o.GCStress,
		BootClassPath:  o.BootClassPath,
		PatchModules:   o.patches(),
		EnablePreview:  o.EnablePreview,
		NoVerify:       o.NoVerify,
		NoIntrinsics:   o.NoIntrinsics,
		NoExplicitGC:   o.NoExplicitGC,
		NoFinalization: o.NoFinalization,
		Stdout:         os.Stdout,
		Stderr:         os.Stderr,
		Watch:          hook.On(&o).Watch,
	}
	if o.VerboseGC {
		config.GCLog = os.Stdout
	}
	if o.VerboseClass {
		config.ClassLog = os.Stdout
	}
	machine, err := vm.New(config)
	if err != nil {
		return nil, err
	}
	if engine, err = engine.install(machine, &o); err != nil {
		return nil, errors.Join(err, machine.Close())
	}
	machine.Libraries = natives.All(natives.Config{Config: o.langConfig(engine), Signals: !o.NoSignals})
	if assembled := hook.On(&o).Assembled; assembled != nil {
		assembled(machine)
	}
	return machine, nil
}

// patches reads the properties in which the module system finds --patch-module, since the boot loader must follow them too.
func (o *Options) patches() map[string][]string {
	patches := map[string][]string{}
	for key, value := range o.Properties {
		if module, paths, ok := strings.Cut(value, "="); ok && strings.HasPrefix(key, "jdk.module.patch.") {
			patches[module] = filepath.SplitList(paths)
		}
	}
	return patches
}

func (o *Options) maxHeap() int64 {
	if o.MaxHeap != 0 {
		return o.MaxHeap
	}
	share := float64(lang.Memory()) * cmp.Or(o.HeapPercentage, defaultHeapPercentage) / 100
	return min(int64(share), maxDefaultHeap) &^ (1<<20 - 1)
}

func (o *Options) langConfig(engine Engine) lang.Config {
	properties := map[string]string{"java.class.path": strings.Join(o.ClassPath, string(os.PathListSeparator))}
	maps.Copy(properties, o.Properties)
	name, info := engine.title(o.Mode)
	return lang.Config{
		Name:       name,
		Info:       info,
		Properties: properties,
		Arguments:  o.Arguments,
		Assertions: launch.Assertions{
			User: o.Assertions.User, System: o.Assertions.System,
			Classes: rules(o.Assertions.Classes), Packages: rules(o.Assertions.Packages),
		},
		// GOMAXPROCS follows the container's CPU quota.
		Processors:    cmp.Or(o.Processors, min(runtime.NumCPU(), runtime.GOMAXPROCS(0))),
		NoNullDetails: o.NoNullDetails,
	}
}

func rules(given []AssertionRule) (converted []launch.AssertionRule) {
	for _, rule := range given {
		converted = append(converted, launch.AssertionRule(rule))
	}
	return converted
}
