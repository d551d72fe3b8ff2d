package launch

import (
	"slices"
	"strings"
)

const (
	launcherVariable = "JDK_JAVA_OPTIONS"
	classPathOption  = "-Djava.class.path="
)

// A launcher finds what to run, and collects the options that are for the VM.
type launcher struct {
	*Command
	words     words
	vmOptions []string
	done      bool // what is left belongs to the program
}

func (l *launcher) parse(args []string, getenv func(string) string) error {
	if path := getenv("CLASSPATH"); path != "" {
		l.pass(classPathOption + expandWildcards(path))
	}
	if value := getenv(launcherVariable); value != "" {
		l.Notes = append(l.Notes, "NOTE: Picked up "+launcherVariable+": "+value)
		options, ok := splitVariable(value)
		if !ok {
			return launcherError("Unmatched quote in environment variable %s", launcherVariable)
		}
		if err := l.scan(options, allowedInVariable); err != nil {
			return err
		}
	}
	if err := l.scan(args, func(string) error { return nil }); err != nil {
		return err
	}
	return l.finish()
}

// scan reads arguments up to the thing to launch, showing each option to check first.
func (l *launcher) scan(args []string, check func(word string) error) error {
	for l.words.typed = args; !l.done; {
		word, ok, err := l.words.next()
		if !ok {
			return err
		}
		if err := check(word); err != nil {
			return err
		}
		if !strings.HasPrefix(word, "-") {
			l.Target, l.done = word, true
		} else if err := l.option(word); err != nil {
			return err
		}
	}
	return nil
}

// allowedInVariable keeps the environment from changing what a command launches.
func allowedInVariable(word string) error {
	switch name, _, _ := strings.Cut(word, "="); name {
	case "-jar", "-m", "--module", "--dry-run", "-h", "-help", "--help", "-?", "-X", "--help-extra",
		"-version", "--version", "-fullversion", "--full-version":
		return launcherError("Option %s is not allowed in environment variable %s", word, launcherVariable)
	}
	if !strings.HasPrefix(word, "-") {
		return launcherError("Cannot specify main class in environment variable %s", launcherVariable)
	}
	return nil
}

func (l *launcher) pass(vmOption string) { l.vmOptions = append(l.vmOptions, vmOption) }

func (l *launcher) stop(action Action) { l.Action, l.done = action, true }

// streamOf tells GNU-style options, which print to standard output, from the traditional ones.
func streamOf(option string) Stream {
	if strings.HasPrefix(option, "--") {
		return Stdout
	}
	return Stderr
}

func (l *launcher) option(word string) error {
	switch word {
	case "-jar":
		return l.setMode(ModeJar, word)
	case "-h", "-help", "--help", "-?", "-X", "--help-extra":
		l.stop(Help)
	case "-version", "--version":
		l.Version = streamOf(word)
		l.stop(PrintVersion)
	case "-fullversion", "--full-version", "-Xinternalversion":
		l.Version = streamOf(word)
		l.stop(FullVersion)
	case "-showversion", "--show-version":
		l.Version = streamOf(word)
	case "--dry-run":
		l.Action = DryRun
	case "--list-modules":
		l.Action = ListModules
	case "--validate-modules":
		l.Action = ValidateModules
		l.pass("-Djdk.module.validation=true")
	case "--show-module-resolution":
		l.pass("-Djdk.module.showModuleResolution=true")
	case "-Xdiag":
		l.pass("-Dsun.java.launcher.diag=true")
	case "-noverify":
		l.pass("-Xverify:none")
	case "-verify":
		l.pass("-Xverify:all")
	case "-verifyremote":
		l.pass("-Xverify:remote")
	case "-verbosegc":
		l.pass("-verbose:gc")
	case "-noclassgc":
		l.pass("-Xnoclassgc")
	case "--disable-@files":
		l.words.literal = true
	case "-server", "-client":
	default:
		return l.optionWithValue(word)
	}
	return nil
}

// valueOption returns the long name of an option that takes a value, and the end
// of the message for a missing one; or nothing, for any other option.
func valueOption(name string) (long, requires string) {
	switch name {
	case "-cp", "-classpath", "--class-path":
		return "--class-path", "class path specification"
	case "-p", "--module-path":
		return "--module-path", "module path specification"
	case "--upgrade-module-path":
		return name, "upgrade module path specification"
	case "-m", "--module":
		return "--module", "module name"
	case "-d", "--describe-module":
		return "--describe-module", "module name"
	case "--source":
		return name, "source version"
	case "--add-modules", "--limit-modules", "--add-exports", "--add-opens", "--add-reads", "--patch-module",
		"--enable-native-access":
		return name, "modules to be specified"
	case "--engine", "--jdk", "--cpu", "--cpuprofile", "--gc-stress", "--engine-switch", "--stitch-after":
		return name, "a value"
	}
	return "", ""
}

// Span says how the argument at the start of args is to be stepped over: it takes so many words,
// and last is true if they name the program, so that what follows is the program's own.
func Span(args []string) (words int, last bool) {
	name, _, joined := strings.Cut(args[0], "=")
	long, _ := valueOption(name)
	if words = 1; long != "" && !joined {
		words = min(2, len(args))
	}
	return words, long == "--module" || !strings.HasPrefix(name, "-") && !strings.HasPrefix(name, "@")
}

// optionWithValue takes the forms "-short value", "--long value" and "--long=value".
func (l *launcher) optionWithValue(word string) error {
	name, value, joined := strings.Cut(word, "=")
	long, requires := valueOption(name)
	if long == "" || joined && name != long {
		l.otherOption(word)
		return nil
	}
	present := true
	if !joined {
		var err error
		if value, present, err = l.words.next(); err != nil {
			return err
		}
	}
	if !present || value == "" && long != "--class-path" || !joined && strings.HasPrefix(value, "-") {
		return launcherError("%s requires %s", word, requires)
	}
	switch long {
	case "--class-path":
		l.pass(classPathOption + expandWildcards(value))
	case "--module":
		module, _, _ := strings.Cut(value, "/")
		l.pass("-Djdk.module.main=" + module)
		l.Target, l.done = value, true
		return l.setMode(ModeModule, word)
	case "--describe-module":
		l.Target = value
		l.stop(DescribeModule)
	case "--source":
		l.pass("-Djdk.internal.javac.source=" + value)
		return l.setMode(ModeSource, word)
	default:
		l.pass(long + "=" + value)
	}
	return nil
}

func (l *launcher) otherOption(word string) {
	switch {
	case word == "-XshowSettings" || strings.HasPrefix(word, "-XshowSettings:"):
		l.ShowSettings = word
	case strings.HasPrefix(word, "-splash:"): // there is no display to show it on
	case strings.HasPrefix(word, "-mx"), strings.HasPrefix(word, "-ms"), strings.HasPrefix(word, "-ss"):
		l.pass("-X" + word[1:])
	default:
		l.pass(word)
	}
}

func (l *launcher) setMode(mode Mode, option string) error {
	if l.Mode != mode && l.Mode != ModeNone && (l.Mode == ModeSource || mode == ModeSource) {
		return launcherError("option %s is not allowed with --source", option)
	}
	l.Mode = mode
	return nil
}

// finish settles the mode and the class path once the thing to launch is known.
func (l *launcher) finish() error {
	l.pass("-Dsun.java.launcher=SUN_STANDARD")
	if l.Action != Run && l.Action != DryRun {
		l.Mode = ModeNone
		return nil
	}
	if !l.done && l.Mode == ModeJar {
		return &Error{Stderr: "Error: -jar requires jar file specification\n", Usage: true}
	} else if !l.done {
		return &Error{Usage: true}
	}
	l.Args = l.words.rest()
	if l.Mode == ModeNone {
		if !slices.ContainsFunc(l.vmOptions, func(o string) bool { return strings.HasPrefix(o, classPathOption) }) {
			l.pass(classPathOption + ".")
		}
		if l.Mode = ModeClass; isSourceFile(l.Target) {
			l.Mode = ModeSource
		}
	}
	switch l.Mode {
	case ModeSource:
		l.pass("--add-modules=ALL-DEFAULT")
	case ModeJar:
		l.pass(classPathOption + l.Target)
		return checkJar(l.Target)
	}
	return nil
}
