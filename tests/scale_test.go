package tests

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"jvm.example/jvm/internal/jdk"
	"jvm.example/jvm/internal/jdk/jdktest"
)

// BenchmarkScale times whole processes at one size of a job and at ten times that.
func BenchmarkScale(b *testing.B) {
	classes := compile(b, jdk.Features()[0], nil, []string{must(filepath.Abs("testdata/Scale.java"))(b)})
	for _, job := range []struct {
		kind string
		size int
	}{{"classes", 5000}, {"jars", 500}, {"threads", 2000}, {"heap", 100}, {"depth", 200_000}} {
		for _, n := range []int{job.size, 10 * job.size} {
			b.Run(fmt.Sprint(job.kind, "/", n), func(b *testing.B) {
				folder := b.TempDir()
				for i := 0; job.kind == "jars" && i < n; i++ {
					write(b, filepath.Join(folder, fmt.Sprint(i, ".jar")), jar(b, "resource", "text"))
				}
				args := []string{"run", "--jdk=" + jdktest.Newest(b).Home, "-cp", classes + ":" + folder + "/*"}
				if job.kind == "depth" {
					args = append(args, "-Xss1g")
				}
				var peak int64
				run := func() {
					command := exec.Command(jvm(b), append(args, "Scale", job.kind, fmt.Sprint(n))...)
					if out, err := command.CombinedOutput(); err != nil || string(out) != fmt.Sprintln(n) {
						b.Fatalf("%v: %s", err, excerpt(string(out)))
					}
					peak = command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
				}
				run() // builds the binary and its image
				for b.Loop() {
					run()
				}
				b.ReportMetric(float64(peak>>10), "peak-MB")
			})
		}
	}
}
