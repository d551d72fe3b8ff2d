package cmd

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"jvm.example/jvm/java"
)

func versionCommand() *cobra.Command {
	var options java.Options
	command := &cobra.Command{
		Use:     "version",
		Short:   "Show the version, and the engine, CPU features and JDK that run would use",
		Example: "  jvm version --engine=zero",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return printVersion(options) },
	}
	command.Flags().StringVar((*string)(&options.Engine), "engine", string(java.Auto), "auto, zero or template")
	command.Flags().StringVar(&options.JDK, "jdk", "", "the `folder` of a JDK 17, 21 or 25")
	return command
}

func printVersion(options java.Options) error {
	version := "(unknown)"
	if build, ok := debug.ReadBuildInfo(); ok {
		version = cmp.Or(build.Main.Version, version)
	}
	fmt.Printf("jvm %s (%s, %s/%s)\n", version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
	info, err := java.Describe(options)
	if err != nil {
		return err
	}
	fmt.Printf("engine:       %s\nCPU features: %s\nJDK:          %s in %s\n",
		info.Engine, cmp.Or(strings.Join(info.CPUFeatures, " "), "none used"), info.Version, info.JDK)
	return nil
}
