package launch

import (
	"cmp"
	_ "embed" // for the names of the tuning flags
	"math"
	"strconv"
	"strings"
)

// tuningFlags names the -XX flags that HotSpot 17, 21 or 25 knows: +Name for a
// switch, =Name for one with a value. Start-up scripts carry them, so they are
// accepted, and a misspelt one is an error as it is on HotSpot. Those that this
// file does not mention have no effect.
//
//go:embed tuningflags.txt
var tuningFlags string

// directMemoryKey is the property by which the library learns the limit on direct buffers.
const directMemoryKey = "sun.nio.MaxDirectMemorySize"

func isFlag(kind, name string) bool {
	for known := range strings.FieldsSeq(tuningFlags) {
		if known[1:] == name && known[:1] == kind {
			return true
		}
	}
	return false
}

// flag takes what follows -XX:, which is +Name, -Name or Name=value.
func (c *configuration) flag(text string) error {
	// The flight recorder's flags have a syntax of their own.
	if recording := "StartFlightRecording"; strings.HasPrefix(text, recording) {
		c.ignore(recording)
		return nil
	} else if strings.HasPrefix(text, "FlightRecorderOptions:") {
		return nil
	}
	on := strings.HasPrefix(text, "+")
	signed := on || strings.HasPrefix(text, "-")
	if signed {
		text = text[1:]
	}
	name, value, hasValue := strings.Cut(text, "=")
	isSwitch := name == "UseIntrinsics" || isFlag("+", name)
	switch {
	case !isSwitch && !isFlag("=", name):
		if !c.lenient {
			return optionError("Unrecognized VM option '%s'", text)
		}
	case isSwitch && !signed:
		return optionError("Missing +/- setting for VM option '%s'", text)
	case !isSwitch && signed:
		return optionError("Unexpected +/- setting in VM option '%s'", text)
	case isSwitch == hasValue, hasValue && !c.valueFlag(name, value):
		return optionError("Improperly specified VM option '%s'", text)
	case isSwitch:
		c.switchFlag(name, on)
	}
	return nil
}

// ignore warns of a flag that asks for more than tuning, and gets nothing.
func (c *configuration) ignore(name string) {
	c.warn("Ignoring option " + name + "; this VM does not support it")
}

func (c *configuration) switchFlag(name string, on bool) {
	switch name {
	case "DisableExplicitGC":
		c.DisableExplicitGC = on
	case "ReduceSignalUsage":
		c.ReduceSignals = on
	case "ShowCodeDetailsInExceptionMessages":
		c.NoCodeDetails = !on
	case "BytecodeVerificationRemote":
		if !on {
			c.Verify = VerifyNone
		} else if c.Verify == VerifyNone {
			c.Verify = VerifyRemote
		}
	case "ShowHiddenFrames":
		c.ShowHiddenFrames = on
	case "RelaxAccessControlCheck":
		c.RelaxAccess = on
	case "RestrictContended":
		c.PadAllClasses = !on
	case "CrashOnOutOfMemoryError":
		c.CrashOnOutOfMemory = on
	case "ExitOnOutOfMemoryError":
		c.ExitOnOutOfMemory = on
	case "DumpPerfMapAtExit":
		c.PerfMap = on
	case "UseIntrinsics":
		c.NoIntrinsics = !on
	}
}

// valueFlag applies a flag, and reports whether its value is well formed.
func (c *configuration) valueFlag(name, value string) bool {
	size, isSize := parseSize(value)
	switch name {
	case "MaxHeapSize":
		c.MaxHeap = size
	case "MaxRAM":
		c.maxRAM = size
	case "OnOutOfMemoryError":
		c.ignore(name)
		return true
	case "InitialHeapSize":
		c.InitialHeap = size
	case "ThreadStackSize": // in kilobytes
		c.StackSize = size << 10
		return isSize && size <= maxStack>>10
	case "MaxDirectMemorySize":
		c.set(directMemoryKey, strconv.FormatInt(size, 10))
	case "MaxJavaStackTraceDepth":
		c.TraceDepth = int(cmp.Or(size, math.MaxInt32)) // 0 means no limit
		return isSize && size <= math.MaxInt32/2
	case "MallocMaxTestWords":
		const wordSize = 8
		c.MallocLimit = min(size, math.MaxInt64/wordSize) * wordSize
	case "AutoBoxCacheMax":
		c.set("java.lang.Integer.IntegerCache.high", strconv.FormatInt(size, 10))
	case "ActiveProcessorCount":
		c.Processors = int(size)
		return isSize && size <= math.MaxInt32 || value == "-1"
	case "MaxRAMPercentage":
		percent, err := strconv.ParseFloat(value, 64)
		c.MaxRAMPercentage = percent
		return err == nil && 0 <= percent && percent <= 100
	default:
		return true
	}
	return isSize
}
