package tests

import (
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"jvm.example/jvm/internal/jdk"
	"jvm.example/jvm/internal/jdk/jdktest"
)

var soak = flag.Duration("soak", 3*time.Second, "how long the server runs; give -limit and -timeout more than that")

// settling is how long the heap takes to reach its working size under this load.
const settling = 10 * time.Minute

func TestAServerStaysRightWhileLoadersComeAndGo(t *testing.T) {
	t.Parallel()
	classes := compile(t, jdk.Features()[0], nil, []string{must(filepath.Abs("testdata/Soak.java"))(t)})
	got := execute(t, ".", nil, jvm(t), "run", "--jdk="+jdktest.Newest(t).Home, "-cp", classes, "Soak", fmt.Sprint(int(soak.Seconds())))
	t.Log("requests, wrong replies, unloaded classes, MB:\n", got.stdout)
	lines := strings.Split(strings.TrimSpace(got.stdout), "\n")
	if got.status != 0 || len(lines) != 10 {
		t.Fatalf("got %+v", got)
	}
	var requests, wrong, unloaded int
	var peaks [2]int // of each half of the run
	for i, line := range lines {
		var megabytes int
		must(fmt.Sscan(line, &requests, &wrong, &unloaded, &megabytes))(t)
		peaks[i/5] = max(peaks[i/5], megabytes)
	}
	if wrong != 0 || unloaded == 0 || *soak/2 >= settling && peaks[1] > peaks[0]+peaks[0]/10 {
		t.Errorf("%d wrong of %d, %d classes unloaded, and at most %v MB in the two halves", wrong, requests, unloaded, peaks)
	}
}
