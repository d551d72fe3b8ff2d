package tests

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"jvm.example/jvm/internal/jdk/jdktest"
	"jvm.example/jvm/internal/vm"
)

// watchedEngine counts, for each thread, how often an engine takes over in the middle of one of javac's methods.
type watchedEngine struct {
	vm.Engine
	mu                   sync.Mutex
	takeovers, inHotCode map[*vm.Thread]int
}

func (e *watchedEngine) watch(engine vm.Engine) vm.Engine {
	e.Engine, e.takeovers, e.inHotCode = engine, map[*vm.Thread]int{}, map[*vm.Thread]int{}
	return e
}

func (e *watchedEngine) Run(t *vm.Thread) {
	// A call from Go starts an engine too, but on an entry frame.
	if !t.FP.IsEntry(t.Memory) && t.FP.BCI(t.Memory) > 0 {
		if m := t.MethodAt(t.FP.Fixed().Method); strings.HasPrefix(m.Class.Name, "com/sun/tools/javac/") {
			e.mu.Lock()
			if e.takeovers[t]++; m.Entry != t.Code.Entry(m) {
				e.inHotCode[t]++
			}
			e.mu.Unlock()
		}
	}
	e.Engine.Run(t)
}

func TestThreadsChangeEngineInTheMiddleOfMethods(t *testing.T) {
	t.Parallel()
	requireTemplateEngine(t)
	source, got, want := must(filepath.Abs("testdata/Compilers.java"))(t), t.TempDir(), t.TempDir()
	var template, zero watchedEngine
	m := boot(t, func(v *vm.VM) {
		v.Engine, v.Alternate.Engine = template.watch(v.Engine), zero.watch(v.Alternate.Engine)
	}, "--engine-switch=5", "--stitch-after=20", "-cp", compile(t, 17, nil, []string{source}), "Compilers", got, source)
	if exit, ok := errors.AsType[*vm.Exit](m.Execute()); !ok || exit.Status != 0 {
		t.Fatalf("the program ended with %v", exit)
	}

	execute(t, ".", nil, tool(jdktest.Newest(t), "javac"), "-d", want, source)
	class := must(os.ReadFile(filepath.Join(want, "Compilers.class")))(t)
	for _, folder := range []string{"a", "b", "c"} {
		if !bytes.Equal(must(os.ReadFile(filepath.Join(got, folder, "Compilers.class")))(t), class) {
			t.Errorf("thread %s has compiled another class than javac does", folder)
		}
	}
	for name, e := range map[string]*watchedEngine{"template": &template, "zero": &zero} {
		busy := 0
		for thread, n := range e.takeovers {
			t.Logf("%s took over %d methods of a thread, of which %d had stitched code", name, n, e.inHotCode[thread])
			if n >= 100 && e.inHotCode[thread] >= 100 {
				busy++
			}
		}
		if busy != 3 {
			t.Errorf("%s took over often in %d threads, want 3", name, busy)
		}
	}
}
