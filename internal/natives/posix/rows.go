//go:build linux

package posix

import "jvm.example/jvm/internal/vm"

// AlsoWithZero adds to each row a copy with "0" after the name, as natives are renamed when a JDK wraps them.
func AlsoWithZero(rows []vm.Native) []vm.Native {
	for _, row := range rows {
		rows = append(rows, vm.Native{Method: row.Method + "0", Func: row.Func})
	}
	return rows
}

// Int is for a native that returns a constant int.
func Int(value int32) vm.Func { return vm.Returns(vm.Int(value)) }

// Bool is for a native that returns a constant boolean.
func Bool(value bool) vm.Func { return vm.Returns(vm.Bool(value)) }
