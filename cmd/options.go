package cmd

import (
	"jvm.example/jvm/internal/launch"
	"jvm.example/jvm/java"
)

// optionsOf returns the options of the VM for a command, on the JDK that was found for it.
func optionsOf(c *launch.Command, info java.Info) java.Options {
	properties := map[string]string{}
	for _, p := range c.Properties(info.Feature) {
		properties[p.Key] = p.Value
	}
	return java.Options{
		JDK:    info.JDK,
		Engine: info.Engine,
		Mode: [...]java.Mode{
			launch.Mixed: java.Mixed, launch.Interpreted: java.Interpreted, launch.Compiled: java.Compiled,
		}[c.Execution],

		BootClassPath: c.BootClassPath,
		Properties:    properties,
		Assertions: java.Assertions{
			User: c.Assertions.User, System: c.Assertions.System,
			Classes: rulesOf(c.Assertions.Classes), Packages: rulesOf(c.Assertions.Packages),
		},

		MaxHeap:        c.MaxHeap,
		HeapPercentage: c.MaxRAMPercentage,
		StackSize:      c.StackSize,
		Processors:     c.Processors,

		EnablePreview:  c.EnablePreview,
		VerboseClass:   c.VerboseClass,
		VerboseGC:      c.VerboseGC,
		NoVerify:       c.Verify == launch.VerifyNone,
		NoIntrinsics:   c.NoIntrinsics,
		NoExplicitGC:   c.DisableExplicitGC,
		NoFinalization: c.NoFinalization,
		NoNullDetails:  c.NoCodeDetails,
		NoSignals:      c.ReduceSignals,
		GCStress:       c.GCStress,
		EngineSwitch:   c.EngineSwitch,

		Arguments: c.VMArgs,
	}
}

func rulesOf(parsed []launch.AssertionRule) (rules []java.AssertionRule) {
	for _, rule := range parsed {
		rules = append(rules, java.AssertionRule(rule))
	}
	return rules
}
