package tests

import (
	"path/filepath"
	"strings"
	"testing"

	"jvm.example/jvm/internal/jdk/jdktest"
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

func TestThreadsRunOutBeforeTheMachineDoes(t *testing.T) {
	t.Parallel()
	classes := compile(t, 17, nil, []string{must(filepath.Abs("testdata/Faults.java"))(t)})
	for room, most := range map[vm.Room]int32{{Memory: 40 << 20, Tasks: 1 << 20}: 2048, {Memory: 1 << 40, Tasks: 1000}: 1000} {
		m := boot(t, func(v *vm.VM) { v.Room = func() vm.Room { return room } }, "-cp", classes, "Faults")
		err := m.Main.Do(func(thread *vm.Thread) error {
			faults, err := applicationClass(thread, "Faults")
			if err != nil {
				return err
			}
			_, err = thread.Invoke(faults.DeclaredMethod("leak", "()V"))
			if started := static(thread, faults, "sink").Int(); started > most || started < most/2 {
				t.Errorf("with %+v, %d threads have started", room, started)
			}
			return err
		})
		if err != nil {
			t.Error(err)
		}
	}
}
