package boot

import (
	_ "embed" // for the source
	"errors"
	"os"
	"path/filepath"

	"jvm.example/jvm/internal/launch"
	"jvm.example/jvm/internal/vm"
)

//go:embed WarmUp.java
var warmUpProgram []byte

// warmUpCompiler launches a source file, for an image from which source files will be launched.
func warmUpCompiler(t *vm.Thread) (err error) {
	dir, err := os.MkdirTemp("", Placeholder)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	command := launch.Command{Mode: launch.ModeSource, Target: filepath.Join(dir, "WarmUp.java")}
	if err := os.WriteFile(command.Target, warmUpProgram, 0o600); err != nil {
		return err
	}
	what, args := command.Entry(t.JDK.Feature)
	launcher, err := LoadMain(t, command.Mode, what)
	if err != nil {
		return err
	}
	return CallMain(t, launcher, args)
}
