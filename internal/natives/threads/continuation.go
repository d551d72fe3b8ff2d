package threads

import "jvm.example/jvm/internal/vm"

// continuationNatives tells the library that there are no continuations, so that it binds virtual threads.
// Whatever would mount or unmount one is then out of reach.
func continuationNatives(class string) []vm.Native {
	unsupported := vm.Unsupported("continuations")
	switch class {
	case "jdk/internal/vm/ContinuationSupport":
		return []vm.Native{{Method: "isSupported0", Func: vm.Returns(vm.Bool(false))}}
	case "jdk/internal/vm/Continuation":
		return []vm.Native{
			{Method: "registerNatives", Func: vm.Nothing()},
			{Method: "pin", Func: vm.Nothing()}, // outside a continuation these two have no effect
			{Method: "unpin", Func: vm.Nothing()},
			{Method: "doYield", Func: unsupported},
			{Method: "enterSpecial", Func: unsupported},
			{Method: "isPinned0", Func: unsupported},
		}
	case "java/lang/VirtualThread":
		natives := []vm.Native{{Method: "registerNatives", Func: vm.Nothing()}}
		for _, name := range []string{
			"notifyJvmtiStart", "notifyJvmtiEnd", "notifyJvmtiMount", "notifyJvmtiUnmount", "notifyJvmtiHideFrames",
			"notifyJvmtiDisableSuspend", "postPinnedEvent", "takeVirtualThreadListToUnblock",
		} {
			natives = append(natives, vm.Native{Method: name, Func: unsupported})
		}
		return natives
	}
	return nil
}
