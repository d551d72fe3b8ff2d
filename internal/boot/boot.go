// Package boot takes a VM through the JDK's own start-up, and does what the java launcher does: it finds
// and calls a main method, and ends the VM. It imports vm and what lies below it, and no engine or native.
package boot

import (
	"fmt"
	"os"
	"runtime"

	"golang.org/x/sys/cpu"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

const (
	systemClass    = "java/lang/System"
	constantsClass = "jdk/internal/misc/UnsafeConstants"
)

var (
	initPhase1 = &vm.MethodName{Class: systemClass, Name: "initPhase1", Descriptor: "()V"}
	initPhase2 = &vm.MethodName{Class: systemClass, Name: "initPhase2", Descriptor: "(ZZ)I"}
	initPhase3 = &vm.MethodName{Class: systemClass, Name: "initPhase3", Descriptor: "()V"}

	addressSize     = &vm.Field[int32]{Class: constantsClass, Name: "ADDRESS_SIZE0"}
	pageSize        = &vm.Field[int32]{Class: constantsClass, Name: "PAGE_SIZE"}
	bigEndian       = &vm.Field[bool]{Class: constantsClass, Name: "BIG_ENDIAN"}
	unalignedAccess = &vm.Field[bool]{Class: constantsClass, Name: "UNALIGNED_ACCESS"}
)

// failureStatus is the exit status for every fault that the launcher reports.
const failureStatus = 1

type step = func(t *vm.Thread) error

// StartUp brings the class library up on the first thread. Where that fails, it says why and halts the VM.
func StartUp(t *vm.Thread) error {
	for _, step := range []step{
		(*vm.Thread).Genesis,
		initialize("java/lang/String", systemClass, "java/lang/Class", constantsClass),
		describeMachine,
		(*vm.Thread).AdoptMain,
		repeatInitializers,
		(*vm.Thread).PrepareErrors,
		initialize("java/lang/Module", "java/lang/reflect/Method", "java/lang/ref/Finalizer"),
		call(initPhase1), // properties and the standard streams
		// The VM may have to throw these when there is no stack left to run an initialiser on.
		initialize("java/lang/NullPointerException", "java/lang/ClassCastException", "java/lang/ArrayStoreException",
			"java/lang/ArithmeticException", "java/lang/ArrayIndexOutOfBoundsException", "java/lang/IllegalMonitorStateException"),
		// These refer to one another, so that two threads that began with different ones would deadlock.
		initialize("java/lang/invoke/MethodHandle", "java/lang/invoke/MemberName", "java/lang/invoke/MethodHandleNatives"),
		startModules,
		call(initPhase3), // the security manager and the system class loader
	} {
		if err := step(t); err != nil {
			if t.Exited() == nil {
				_, _ = fmt.Fprint(t.Stdout, "Error occurred during initialization of VM\n", describe(t, err))
			}
			return t.Halt(failureStatus)
		}
	}
	return nil
}

func initialize(classes ...string) step {
	return func(t *vm.Thread) error {
		for _, name := range classes {
			class, err := t.BootClass(name)
			if err == nil {
				err = t.Initialize(class)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
}

func call(method *vm.MethodName, args ...vm.Value) step {
	return func(t *vm.Thread) error {
		_, err := method.Call(t, args...)
		return err
	}
}

// describeMachine fills in UnsafeConstants, whose initialiser has set them all to zero.
func describeMachine(t *vm.Thread) error {
	addressSize.Set(t, heap.Null, 8)
	pageSize.Set(t, heap.Null, int32(os.Getpagesize()))
	bigEndian.Set(t, heap.Null, cpu.IsBigEndian)
	unalignedAccess.Set(t, heap.Null, runtime.GOARCH == "amd64" || runtime.GOARCH == "arm64")
	return nil
}

// startModules resolves the boot layer. The library prints its own account of a failure.
func startModules(t *vm.Thread) error {
	if t.IsRestored() {
		return resumeModules(t)
	}
	failed, err := initPhase2.Call(t, vm.Bool(false), vm.Bool(false))
	if err == nil && failed.Bool() {
		return t.Halt(failureStatus)
	}
	return err
}
