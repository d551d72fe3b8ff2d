// Package invoke supplies the natives of java.lang.invoke, on which the JDK's own method handles stand:
// it resolves MemberNames to the VM's members, and carries out the calls that LambdaForms make through them.
// It imports vm and what lies below it, and the natives of core reflection.
package invoke

import (
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
	"jvm.example/jvm/zerostack"
)

// Library is the natives of java.lang.invoke.
type Library struct{}

// New returns the library for one VM.
func New() *Library { return &Library{} }

// Natives implements vm.Library.
func (*Library) Natives(class string) []vm.Native {
	switch class {
	case "java/lang/invoke/MethodHandleNatives":
		return []vm.Native{
			{Method: "registerNatives", Func: vm.Nothing()},
			{Method: "init", Func: vm.Void2(initFromReflection)},
			{Method: "expand", Func: vm.Void1(expand)},
			{Method: "resolve", Func: vm.Func4(resolve)},
			{Method: "objectFieldOffset", Func: fieldOffset(false)},
			{Method: "staticFieldOffset", Func: fieldOffset(true)},
			{Method: "staticFieldBase", Func: vm.Func1(staticFieldBase)},
			{Method: "getMemberVMInfo", Func: vm.Func1(getMemberVMInfo)},
			{Method: "setCallSiteTargetNormal", Func: vm.Void2(setCallSiteTarget)},
			{Method: "setCallSiteTargetVolatile", Func: vm.Void2(setCallSiteTarget)},
			{Method: "copyOutBootstrapArguments", Func: vm.Void8(copyOutBootstrapArguments)},
			// No code depends on the target of a call site, so a site has no context to clear.
			{Method: "clearCallSiteContext", Func: vm.Nothing()},
			// This lists constants for an assertion to compare. As in HotSpot's product builds, the list is empty.
			{Method: "getNamedCon", Func: vm.Returns(0)},
		}
	case handleClass:
		return []vm.Native{
			{Method: "invoke", Func: notReflectively("MethodHandle.invoke")},
			{Method: "invokeExact", Func: notReflectively("MethodHandle.invokeExact")},
			{Method: "invokeBasic", Func: vm.Any(invokeBasic)},
			{Method: "linkToStatic", Func: vm.Any(linkTo)},
			{Method: "linkToSpecial", Func: vm.Any(linkTo)},
			{Method: "linkToVirtual", Func: vm.Any(linkTo)},
			{Method: "linkToInterface", Func: vm.Any(linkTo)},
			{Method: "linkToNative", Func: vm.Unsupported("calls of foreign functions")},
		}
	case "java/lang/invoke/VarHandle":
		return accessModes()
	case "java/lang/invoke/LambdaProxyClassArchive":
		return []vm.Native{
			{Method: "addToArchive", Func: vm.Unsupported("class data sharing")},
			{Method: "findFromArchive", Func: vm.Returns(0)},
		}
	}
	return nil
}

// notReflectively is the body of a signature-polymorphic method, which only core reflection can reach.
func notReflectively(method string) vm.Func {
	return vm.Any(func(*vm.Thread, zerostack.Slot) (vm.Value, error) {
		return 0, meta.Throw(meta.UnsupportedOperationException, method+" cannot be invoked reflectively")
	})
}

// accessModes lists the signature-polymorphic methods of VarHandle, whose names are an operation and a memory order.
func accessModes() (natives []vm.Native) {
	for _, operation := range [...]string{
		"get", "set", "compareAndSet", "weakCompareAndSet", "compareAndExchange",
		"getAndSet", "getAndAdd", "getAndBitwiseOr", "getAndBitwiseAnd", "getAndBitwiseXor",
	} {
		for _, order := range [...]string{"", "Plain", "Opaque", "Acquire", "Release", "Volatile"} {
			natives = append(natives, vm.Native{Method: operation + order, Func: vm.Any(refuseAccessMode)})
		}
	}
	return natives
}

// accessModesBoundSince is the first JDK in which the access modes have any body.
const accessModesBoundSince = 22

func refuseAccessMode(t *vm.Thread, _ zerostack.Slot) (vm.Value, error) {
	if t.JDK.Feature < accessModesBoundSince {
		return 0, meta.Throw(meta.UnsatisfiedLinkError, "'"+vm.Signature(t.MethodAt(t.FP.Fixed().Method))+"'")
	}
	return 0, meta.Throw(meta.UnsupportedOperationException, "VarHandle access mode methods cannot be invoked reflectively")
}
