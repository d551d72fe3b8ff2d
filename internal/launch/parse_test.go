package launch

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// parse parses a line of arguments, which may open with settings of the form
// VARIABLE=value; in a folder that holds some files.
func parse(t *testing.T, line string) (*Command, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	emptyZip := zipEndSignature + strings.Repeat("\x00", 18)
	for name, content := range map[string]string{
		"Main.java": "", "app.jar": manifestName + emptyZip, "broken.jar": manifestName + emptyZip[:21],
		"lib/b.jar": "", "lib/a.JAR": "", "lib/c.txt": "", "options": "-Da=1 # comment\n-cp 'x y'", "all": "Main @one",
		"vmoptions": "-Xss1m '-Xmx1g'", "indirect": "-XX:Flags=flags", "flags": "# -Xss\n+DisableExplicitGC ThreadStackSize=512",
	} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	parts, env := strings.Split(line, "; "), map[string]string{}
	for _, setting := range parts[:len(parts)-1] {
		name, value, _ := strings.Cut(setting, "=")
		env[name] = value
	}
	return Parse(strings.Fields(parts[len(parts)-1]), func(name string) string { return env[name] })
}

func mustParse(t *testing.T, line string) *Command {
	t.Helper()
	c, err := parse(t, line)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return c
}

func TestFindsWhatToLaunch(t *testing.T) {
	type launch struct {
		action       Action
		mode         Mode
		target, args string
		version      Stream
	}
	for line, want := range map[string]launch{
		"Main -cp @options --help":       {Run, ModeClass, "Main", "-cp @options --help", 0},
		"-jar -Dx app.jar a":             {Run, ModeJar, "app.jar", "a", 0},
		"-p mods -m m/p.Main -x":         {Run, ModeModule, "m/p.Main", "-x", 0},
		"--module=m a":                   {Run, ModeModule, "m", "a", 0},
		"-cp lib Main.java a":            {Run, ModeSource, "Main.java", "a", 0},
		"Absent.java":                    {Run, ModeClass, "Absent.java", "", 0},
		"--source 17 script":             {Run, ModeSource, "script", "", 0},
		"@all @two":                      {Run, ModeClass, "Main", "@one @two", 0},
		"@@all":                          {Run, ModeClass, "@all", "", 0},
		"--disable-@files @all":          {Run, ModeClass, "@all", "", 0},
		"--dry-run --show-version Main":  {DryRun, ModeClass, "Main", "", Stdout},
		"-version -nonsense":             {PrintVersion, ModeNone, "", "", Stderr},
		"--full-version":                 {FullVersion, ModeNone, "", "", Stdout},
		"-Xnonsense --help":              {Help, ModeNone, "", "", 0},
		"--list-modules":                 {ListModules, ModeNone, "", "", 0},
		"--describe-module java.logging": {DescribeModule, ModeNone, "java.logging", "", 0},
	} {
		c := mustParse(t, line)
		if got := (launch{c.Action, c.Mode, c.Target, strings.Join(c.Args, " "), c.Version}); got != want {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
}

func TestSetsProperties(t *testing.T) {
	for line, want := range map[string]Property{
		"Main":                                {"java.class.path", "."},
		"--class-path= Main":                  {"java.class.path", ""},
		"-m m":                                {"java.class.path", ""},
		"CLASSPATH=lib/*; Main":               {"java.class.path", "lib/a.JAR:lib/b.jar"},
		"CLASSPATH=a; -cp none/*::* Main":     {"java.class.path", "none/*::app.jar:broken.jar"},
		"-Djava.class.path=lib/* Main":        {"java.class.path", "lib/*"},
		"-cp x -jar app.jar":                  {"java.class.path", "app.jar"},
		"@options Main":                       {"java.class.path", "x y"},
		"-Da=b=c Main":                        {"a", "b=c"},
		"-Da=1 -Da Main":                      {"a", ""},
		"JDK_JAVA_OPTIONS=-Da='1 2'; Main":    {"a", "1 2"},
		"JAVA_TOOL_OPTIONS=-Da=1; -Da=2 Main": {"a", "2"},
		"_JAVA_OPTIONS=-Da=1; -Da=2 Main":     {"a", "1"},
		"Main a b":                            {"sun.java.command", "Main a b"},
		"Main.java a":                         {"sun.java.command", "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher Main.java a"},
		"--add-modules x Main.java":           {"jdk.module.addmods.1", "ALL-DEFAULT"},
		"--add-opens=a/b=c Main":              {"jdk.module.addopens.0", "a/b=c"},
		"-p x -Djdk.module.path=y Main":       {"jdk.module.path", "x"},
		"-m m/Main":                           {"jdk.module.main", "m"},
		"-XX:MaxDirectMemorySize=1k Main":     {"sun.nio.MaxDirectMemorySize", "1024"},
	} {
		got := mustParse(t, line).Properties(25)
		if others := slices.DeleteFunc(slices.Clone(got), func(p Property) bool { return p.Key != want.Key }); !slices.Equal(others, []Property{want}) {
			t.Errorf("%s: got %v, want %v", line, got, want)
		}
	}
}

func TestSettings(t *testing.T) {
	for line, want := range map[string]Settings{
		"--engine=zero --jdk /j --gc-stress=9 --cpuprofile=f":           {Engine: "zero", JDK: "/j", GCStress: 9, CPUProfile: "f"},
		"-Xmx1G -ms0x10m -Xss512k -Xmn1m":                               {MaxHeap: 1 << 30, InitialHeap: 16 << 20, StackSize: 512 << 10},
		"-Xcomp -Xint -noverify -Xshare:off":                            {Execution: Interpreted, Verify: VerifyNone, NoSharing: true},
		"-server -XX:+UseG1GC -XX:TieredStopAtLevel=1 -Xlog:safepoint":  {},
		"-Xlog:gc -XX:-RestrictContended -XX:MallocMaxTestWords=1k":     {VerboseGC: true, Tuning: Tuning{PadAllClasses: true, MallocLimit: 8 << 10}},
		"-XX:VMOptionsFile=vmoptions -XX:Flags=flags":                   {MaxHeap: 1 << 30, StackSize: 1 << 20, DisableExplicitGC: true},
		"-XX:VMOptionsFile=indirect":                                    {StackSize: 512 << 10, DisableExplicitGC: true},
		"--cpu baseline --stitch-after 3 --engine-switch 4":             {Baseline: true, StitchAfter: 3, EngineSwitch: 4},
		"-Xminf0.1 -Xmaxf0.7 -XX:FlightRecorderOptions:stackdepth=9":    {},
		"-XX:MaxRAM=1g -Xlog:class+load":                                {MaxHeap: 256 << 20, VerboseClass: true},
		"-XX:+Nonsense -Xnonsense -XX:+IgnoreUnrecognizedVMOptions":     {},
		"-XX:MaxRAMPercentage=75.5 -XX:ActiveProcessorCount=3":          {MaxRAMPercentage: 75.5, Processors: 3},
		"-XX:-UseIntrinsics -XX:-ShowCodeDetailsInExceptionMessages":    {NoIntrinsics: true, NoCodeDetails: true},
		"-Xbootclasspath/a:a:b -Xbootclasspath/a:c -verbose:class -Xrs": {BootClassPath: []string{"a", "b", "c"}, VerboseClass: true, ReduceSignals: true},
	} {
		if want.Engine == "" {
			want.Engine = "auto"
		}
		if got := mustParse(t, line+" Main").Settings; !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", line, got, want)
		}
	}
}

func TestDefaultHeapLimitIsNoLessThanTheInitialSize(t *testing.T) {
	for line, want := range map[string]int64{"": 256 << 20, "-Xms64m": 256 << 20, "-Xms600m": 600 << 20, "-XX:MaxRAMPercentage=0.01": minHeap} {
		if got := mustParse(t, line+" Main").HeapShare(1 << 30); got != want {
			t.Errorf("%s: got %d, want %d", line, got, want)
		}
	}
}

func TestListsVMArgumentsAsHotSpotDoes(t *testing.T) {
	c := mustParse(t, "JAVA_TOOL_OPTIONS=-ea; JDK_JAVA_OPTIONS=-Dx; --engine=zero -server -cp a -p b -noverify Main c")
	if want := []string{"-ea", "-Dx", "--module-path=b", "-Xverify:none"}; !slices.Equal(c.VMArgs, want) {
		t.Errorf("got %q, want %q", c.VMArgs, want)
	}
	if want := []string{"NOTE: Picked up JDK_JAVA_OPTIONS: -Dx", "Picked up JAVA_TOOL_OPTIONS: -ea"}; !slices.Equal(c.Notes[:2], want) {
		t.Errorf("got %q, want %q", c.Notes, want)
	}
}

func TestMostSpecificAssertionRuleWins(t *testing.T) {
	a := mustParse(t, "-esa -ea: -ea:a... -da:a.b... -da:a.b.On -ea:a.b.On -ea:... Main").Assertions
	for class, want := range map[string]bool{
		"a.X": true, "a/c/d/X": true, "a.b.X": false, "a.b.c.X": false, "a/b/On": true, "ab.X": false, "X": true,
	} {
		if a.Enabled(class, false) != want {
			t.Errorf("%s: want %v", class, want)
		}
	}
	if !a.Enabled("java/lang/String", true) {
		t.Error("-esa has no effect")
	}
}

func TestRejectsWithJavasWords(t *testing.T) {
	for line, want := range map[string]string{
		"":                               "nothing to run",
		"-cp -Dx Main":                   "Error: -cp requires class path specification",
		"-jar":                           "Error: -jar requires jar file specification",
		"--add-opens":                    "Error: --add-opens requires modules to be specified",
		"JDK_JAVA_OPTIONS=-p ''; Main":   "Error: -p requires module path specification",
		"-jar absent.jar":                "Error: Unable to access jarfile absent.jar",
		"-jar broken.jar":                "Error: Invalid or corrupt jarfile broken.jar",
		"-jar lib":                       "Error: Invalid or corrupt jarfile lib",
		"--source 17 -jar app.jar":       "Error: option -jar is not allowed with --source",
		"@absent":                        "Error: could not open `absent'",
		"--engine=fast Main":             `unknown engine "fast"`,
		"--gc-stress=0 Main":             "--gc-stress requires a positive number",
		"-foo Main":                      "Unrecognized option: -foo\nError: Could not create the Java Virtual Machine.",
		"- Main":                         "Unrecognized option: -\n",
		"-XX:+Foo Main":                  "Unrecognized VM option 'Foo'",
		"-XX:UseG1GC Main":               "Missing +/- setting for VM option 'UseG1GC'",
		"-XX:+MaxHeapSize Main":          "Unexpected +/- setting in VM option 'MaxHeapSize'",
		"-XX:MaxRAMPercentage=200 Main":  "Improperly specified VM option 'MaxRAMPercentage=200'",
		"-Xmx Main":                      "Invalid maximum heap size: -Xmx\n",
		"-Xmx99999999t Main":             "Invalid maximum heap size: -Xmx99999999t",
		"-Xmx1k Main":                    "Too small maximum heap",
		"-Xms2g -Xmx1g Main":             "Initial heap size set to a larger value",
		"-Xss1k Main":                    "Specify at least 136k",
		"-javaagent:a.jar Main":          "Agents are not supported",
		"JDK_JAVA_OPTIONS=Other; Main":   "Other\nError: Cannot specify main class in environment variable",
		"JDK_JAVA_OPTIONS=-jar; app.jar": "Error: Option -jar is not allowed in environment variable",
		"JAVA_TOOL_OPTIONS='a; Main":     "Unmatched quote in JAVA_TOOL_OPTIONS",
	} {
		var rejection *Error
		if _, err := parse(t, line); !errors.As(err, &rejection) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

func TestLastWordOnLenienceHolds(t *testing.T) {
	if _, err := parse(t, "-XX:+IgnoreUnrecognizedVMOptions -XX:+Foo -XX:-IgnoreUnrecognizedVMOptions Main"); err == nil {
		t.Error("an unknown flag is accepted")
	}
}

func TestSplitsArgumentFiles(t *testing.T) {
	for text, want := range map[string][]string{
		" a\tb\r\nc # d\n#e":       {"a", "b", "c"},
		`a" b#"c 'd"' "" e\n`:      {"a b#c", `d"`, "", `e\n`},
		`"a\tb\\\"c"`:              {"a\tb\\\"c"},
		"\"a:\\\n    b\\\n \\ c\"": {"a:b c"},
		"'open\nnext 'end\\":       {"open", "next", "end"},
	} {
		if got := splitArgFile(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestWarnsOfOptionsThatStartNothing(t *testing.T) {
	for _, option := range []string{
		"-XX:StartFlightRecording", "-XX:StartFlightRecording:filename=f", "-XX:OnOutOfMemoryError=true", "-Dcom.sun.management.jmxremote",
	} {
		if notes := mustParse(t, option+" Main").Notes; len(notes) != 1 || !strings.HasPrefix(notes[0], "VM warning: Ignoring") {
			t.Errorf("%s: got %q", option, notes)
		}
	}
}
