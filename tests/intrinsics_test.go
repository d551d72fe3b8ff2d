package tests

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestIntrinsicsDoWhatTheBytecodeDoes(t *testing.T) {
	classes := compile(t, 17, nil, []string{must(filepath.Abs("testdata/Intrinsics.java"))(t)})
	args := []string{"-Xmx32m"} // a wild length must fail at once
	for _, name := range []string{"java.lang", "java.math", "jdk.internal.util", "sun.nio.cs", "com.sun.crypto.provider"} {
		args = append(args, "--add-opens=java.base/"+name+"=ALL-UNNAMED")
	}
	args = append(args, "-cp", classes, "Intrinsics")
	for _, j := range chosenJDKs(t) {
		t.Run(strconv.Itoa(j.Feature), func(t *testing.T) {
			t.Parallel()
			want := execute(t, ".", nil, jvm(t), append([]string{"run", "--jdk=" + j.Home, "-XX:-UseIntrinsics"}, args...)...)
			if want.status != 0 || !strings.Contains(want.stdout, "ChaCha20-Poly1305: 0 of 40 threw") {
				t.Fatalf("without intrinsics: %+v", want)
			}
			for engine := range strings.SplitSeq(*engines, ",") {
				command := launcher(t, engine, j)
				if got := execute(t, ".", nil, command[0], append(command[1:], args...)...); got != want {
					t.Errorf("%s: status %d\n%s%s", engine, got.status, differences(got.stdout, want.stdout), excerpt(got.stderr))
				}
			}
		})
	}
}
