package jdk

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// machine lays out some JDKs, programs and links, and returns their root.
func machine(t *testing.T) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	check(err)
	place := func(name string) string {
		check(os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		return filepath.Join(root, name)
	}
	for home, version := range map[string]string{
		"usual/a": "21.0.9", "usual/b": "21.0.10-ea", "usual/c": "17.0.1", "old/8": "1.8.0_392", "own/25": "25",
	} {
		check(os.WriteFile(place(home+"/release"), []byte("X=\"y\"\nJAVA_VERSION=\""+version+"\"\n"), 0o644))
		check(os.WriteFile(place(home+"/lib/modules"), nil, 0o644))
	}
	check(os.WriteFile(place("hollow/release"), []byte(`JAVA_VERSION="17"`), 0o644))
	for link, program := range map[string]string{
		"path17/java": "usual/c/bin/java", "path8/java": "old/8/bin/java", "shim/bin/java": "own/25/bin/jvm",
	} {
		check(os.WriteFile(place(program), nil, 0o755))
		check(os.Symlink(place(program), place(link)))
	}
	return root
}

func TestFind(t *testing.T) {
	root := machine(t)
	for _, c := range []struct{ name, explicit, javaHome, path, folders, want, wantErr string }{
		{name: "the option comes first", explicit: "@/own/25", javaHome: "@/usual/c", want: "@/own/25"},
		{name: "then JAVA_HOME", javaHome: "@/usual/a", path: "@/path17", want: "@/usual/a"},
		{name: "then the PATH", path: "@/none:@/path17", folders: "@/usual/*", want: "@/usual/c"},
		{name: "then the newest installed", folders: "@/usual/*", want: "@/usual/b"},
		{name: "an unsupported java on the PATH is skipped", path: "@/path8:@/path17", want: "@/usual/c"},
		{name: "a link to this program is skipped", path: "@/shim/bin:@/path17", want: "@/usual/c"},
		{name: "a JAVA_HOME of only that link is skipped", javaHome: "@/shim", path: "@/path17", want: "@/usual/c"},
		{name: "a wrong JAVA_HOME is an error", javaHome: "@/old/8", path: "@/path17", wantErr: "JAVA_HOME=@/old/8: version 1.8.0_392 is not supported"},
		{name: "a missing folder", explicit: "@/none", wantErr: "--jdk=@/none: no such folder"},
		{name: "a folder with no release file", explicit: "@/usual", wantErr: "no readable release file"},
		{name: "a folder with no classes", explicit: "@/hollow", wantErr: "no lib/modules"},
		{name: "the error says where it looked", folders: "@/old/*", wantErr: "or in @/old/*\n  @/old/8: version 1.8.0_392 is not supported\nInstall"},
	} {
		t.Run(c.name, func(t *testing.T) {
			at := strings.NewReplacer("@", root).Replace
			env := map[string]string{"JAVA_HOME": at(c.javaHome), "PATH": at(c.path)}
			s := search{
				getenv:  func(name string) string { return env[name] },
				self:    func() (string, error) { return at("@/own/25/bin/jvm"), nil },
				folders: []string{at(c.folders)},
			}
			j, err := s.find(at(c.explicit))
			if c.wantErr != "" {
				if err == nil || !strings.Contains(err.Error(), at(c.wantErr)) {
					t.Fatalf("got %v, %v; want an error with %q", j, err, c.wantErr)
				}
			} else if err != nil || j.Home != at(c.want) {
				t.Fatalf("got %v, %v; want %s", j, err, c.want)
			}
		})
	}
}
