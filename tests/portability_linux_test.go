package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/jdk/jdktest"
	"jvm.example/jvm/internal/tools/conform"
)

func emulator(t *testing.T, name string) string {
	path, err := exec.LookPath(name)
	if err != nil {
		jdktest.Missing(t, name+", from Debian's qemu-user")
	}
	return path
}

// runEmulated runs some conformance cases on the newest JDK.
func runEmulated(t *testing.T, java []string, names ...string) {
	java = append(java, "--jdk="+jdktest.Newest(t).Home)
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			c := must(conform.Find(filepath.Join("conformance", name)))(t)[0]
			c = must(c.Compile(t.Context(), javac(t, c.Release())))(t)
			got, err := c.Run(t.Context(), *limit, slices.Clone(java))
			if differences := conform.Differences(got, *c.Expected); err != nil || differences != "" {
				t.Errorf("error: %v\n%sstandard error:\n%s", err, differences, excerpt(got.Stderr))
			}
		})
	}
}

func TestArm64GivesTheSameAnswers(t *testing.T) {
	t.Parallel()
	qemu, path := emulator(t, "qemu-aarch64"), filepath.Join(t.TempDir(), "jvm")
	build := exec.Command("go", "build", "-o", path, "..")
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOARCH=arm64")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("go build: %v\n%s", err, output)
	}
	runEmulated(t, []string{qemu, path, "run"}, "arith-edges", "float-edges", "narrowing", "threads-monitors", "files-channels-zip")
}

func TestTheTemplateEngineNeedsOnlySSE2(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("needs an amd64 binary")
	}
	t.Parallel()
	oldCPU := []string{emulator(t, "qemu-x86_64"), "-cpu", "qemu64", jvm(t)}
	if got := execute(t, "", nil, oldCPU[0], append(oldCPU[1:], "version")...); !strings.Contains(got.stdout, "template\nCPU features: SSE2\n") {
		t.Errorf("got %+v", got)
	}
	runEmulated(t, append(oldCPU, "run", "--stitch-after=2"), "arith-edges", "float-edges", "arrays-casts")
}

// refuseExecutableMemory has mmap fail for PROT_EXEC in the processes that the calling goroutine starts.
// The filter belongs to its thread, which ends when the goroutine does.
func refuseExecutableMemory(t *testing.T) {
	const number, protection = 0, 32 // where in seccomp_data those of a call are
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: number},
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_MMAP, Jf: 3},
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: protection},
		{Code: unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K, K: unix.PROT_EXEC, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.EACCES)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	program := &unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	runtime.LockOSThread()
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		t.Fatal(err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, uintptr(unsafe.Pointer(program))); errno != 0 {
		jdktest.Missing(t, "seccomp: "+errno.Error())
	}
}

func TestAutoPicksZeroWhereExecutableMemoryIsRefused(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the zero engine is the only one here")
	}
	path := jvm(t)
	refuseExecutableMemory(t)
	for args, want := range map[string]string{
		"version":                        "engine:       zero",
		"run -version":                   "Zero VM",
		"run --engine=template -version": "Error: the system refuses executable memory: permission denied",
	} {
		if got := execute(t, "", nil, path, strings.Fields(args)...); !strings.Contains(got.stdout+got.stderr, want) {
			t.Errorf("jvm %s gave %+v, want %q", args, got, want)
		}
	}
}
