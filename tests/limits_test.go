package tests

import (
	"path/filepath"
	"strings"
	"testing"

	"jvm.example/jvm/internal/jdk/jdktest"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

func TestHugeClassesWorkOrFailWithAJavaError(t *testing.T) {
	t.Parallel()
	const asm = "/usr/share/java/asm.jar"
	if !exists(asm) {
		jdktest.Missing(t, asm+", from Debian's libasm-java")
	}
	classes := compile(t, 17, []string{asm}, []string{must(filepath.Abs("testdata/Limits.java"))(t)})
	const tooDeep = "java.lang.LinkageError: class C4096 has a hierarchy more than 4096 deep"
	for job, want := range map[string]string{
		"subclasses 4095":         "class C4095",
		"subclasses 100000":       tooDeep,
		"subclasses-first 100000": "java.lang.StackOverflowError",
		"diamonds 1000":           "java.lang.NoSuchFieldError",
		"diamonds 100000":         "java.lang.LinkageError: class C4097 has a hierarchy more than 4096 deep",
		"initializers 30000":      "java.lang.StackOverflowError",
		"annotations 1000000":     "class C0",
		"constants 200":           "class C0",
		"members 60000":           "60000",
		"handlers 30000":          "class C0",
	} {
		for _, engine := range []string{"zero", "template"} {
			// The cap is on addresses, so it counts what the VM only reserves.
			args := append([]string{"-c", `ulimit -v 4000000; exec "$@"`, "sh"}, launcher(t, engine, jdktest.Newest(t))...)
			args = append(append(args, "-Xmx100m", "-cp", classes+":"+asm, "Limits"), strings.Fields(job)...)
			if got := execute(t, ".", nil, "sh", args...); got.status != 0 || !strings.HasPrefix(got.stdout, want) {
				t.Errorf("%s on %s: got %+v, want %s", job, engine, got, want)
			}
		}
	}
}

func TestThreadsRunOutBeforeTheMachinesMemoryDoes(t *testing.T) {
	t.Parallel()
	const memory, most = 40 << 20, 2048
	m := boot(t, func(v *vm.VM) { v.MachineMemory = func() int64 { return memory } }, "Main")
	release := make(chan struct{})
	defer close(release)
	wait := func(thread *vm.Thread) error {
		thread.Blocking(func() { <-release })
		return nil
	}
	err := m.Main.Do(func(thread *vm.Thread) (err error) {
		started := 0
		for ; err == nil && started <= most; started++ {
			err = thread.Spawn("leaked", wait)
		}
		if err == nil || !thread.IsA(err, meta.OutOfMemoryError) || started < most-20 {
			t.Errorf("after %d threads: %v", started, err)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
